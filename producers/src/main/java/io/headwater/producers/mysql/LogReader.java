package io.headwater.producers.mysql;

import com.github.shyiko.mysql.binlog.GtidSet;
import com.github.shyiko.mysql.binlog.event.EventType;
import io.headwater.producers.Moment;
import io.headwater.producers.Outbox;
import io.headwater.runtime.Every;
import java.sql.SQLException;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** Keeps the place in the log, and decides when to commit to Kafka. A large transaction passes through several commits. */
final class LogReader {
    private static final long LONGEST_TRANSACTION = Duration.ofMillis(500).toNanos();
    private static final long SHORT_TRANSACTION = Duration.ofMillis(30).toNanos();
    private static final Duration SILENCE = Duration.ofMillis(3);
    private static final Duration IDLE_WAIT = Duration.ofMillis(20);
    private static final long FOUR_GIB = 1L << 32;

    /**
     * The stored place in the log. The record's name is part of the format.
     *
     * @param server to which the place belongs
     * @param byGtids whether only the GTIDs count, and not yet the place
     * @param place all transactions before it have been sent
     * @param created when its file was begun, which tells that from a later one of the same name; 0 if not known
     * @param gtids the same transactions by their GTIDs, if they have any
     * @param partial how many events of the next transaction have been sent too
     */
    record MySqlPosition(
            String server,
            boolean byGtids,
            Place place,
            long created,
            @Nullable String gtids,
            long partial) {}

    private final Dump dump;
    private final Server server;
    private final Transactions transactions;
    private final Outbox outbox;
    private final Every idleCommit = new Every(Duration.ofSeconds(5)).restart();
    private final Every lagReport = new Every(Duration.ofMillis(500));
    private Place place;
    private Place committed;
    private long offset;
    private long created;
    private @Nullable GtidSet gtids;
    private long lagMillis;

    /** While the server leaves out transactions by their GTIDs, a place is not one from which to read them all. */
    private long placeCountsFrom;

    LogReader(Dump dump, Server server, Transactions transactions, Outbox outbox, MySqlPosition from)
            throws SQLException {
        this.dump = dump;
        this.server = server;
        this.transactions = transactions;
        this.outbox = outbox;
        this.place = from.place;
        this.committed = from.place;
        this.offset = from.place.offset();
        this.created = from.created;
        this.gtids = server.gtids(from.gtids);
        this.placeCountsFrom = from.byGtids ? server.end().place().number() : 0;
    }

    /** For what is sent between transactions. */
    Moment now() {
        return Moment.at(place.number());
    }

    Place place() {
        return place;
    }

    @Nullable
    GtidSet gtids() {
        return gtids;
    }

    /**
     * Reads for a time, and on to the end of a transaction.
     *
     * @return false if the log fell silent first
     */
    boolean follow(Duration time) throws SQLException {
        long end = System.nanoTime() + time.toNanos();
        boolean heard;
        do {
            heard = step();
        } while (outbox.active() && (!transactions.isBetween() || (heard && System.nanoTime() - end < 0)));
        return heard;
    }

    /**
     * Reads all that the server has logged by now.
     *
     * @return false if the producer is stopping
     */
    boolean catchUp() throws SQLException {
        Server.End end = server.end();
        while (place.number() < end.place().number() || !transactions.isBetween()) {
            if (!outbox.active()) {
                return false;
            }
            step();
        }
        GtidSet known = end.committed();
        if (gtids != null && known != null && !known.isContainedWithin(gtids)) {
            // Reading a set joins its ranges, and reading it again joins those that the first time left overlapping.
            gtids = new GtidSet(new GtidSet((gtids + "," + known).replaceFirst("^,", "")).toString());
        } else if (gtids == null && place.equals(end.place())) {
            gtids = known;
        }
        return true;
    }

    boolean mustCommit() {
        return outbox.hasWaited(LONGEST_TRANSACTION);
    }

    void commit() {
        outbox.commit(new MySqlPosition(
                server.id(),
                place.number() < placeCountsFrom || place.offset() >= FOUR_GIB,
                place,
                created,
                gtids == null ? null : gtids.toString(),
                transactions.partial()));
        committed = place;
        idleCommit.restart();
        reportLag();
    }

    /** The lag is how old the last event was when it arrived, and none once the log has fallen silent. */
    void reportLag() {
        outbox.lag(lagMillis);
    }

    /** Returns false if no event came. */
    private boolean step() throws SQLException {
        Event event = dump.next(outbox.hasWaited(0) ? SILENCE : IDLE_WAIT);
        if (event == null) {
            // With nothing to send the position still moves, or it would stay in a file that is purged in the end.
            boolean moved = !place.file().equals(committed.file()) || (!place.equals(committed) && idleCommit.due());
            lagMillis = transactions.isBetween() ? 0 : lagMillis;
            if (transactions.isBetween() ? moved || outbox.hasWaited(0) : mustCommit()) {
                commit();
            }
            return false;
        }
        if (event.type() == EventType.ROTATE) {
            transactions.endFile();
            Place next = event.rotation();
            offset = next.offset();
            created = next.file().equals(place.file()) ? created : 0;
            place = next;
        } else if (event.type() == EventType.FORMAT_DESCRIPTION) {
            created = event.seconds();
            pass(event, false);
        } else {
            pass(
                    event,
                    event.type() == EventType.TRANSACTION_PAYLOAD ? unpack(event) : transactions.accept(event, place));
        }
        // Behind, few and large Kafka transactions catch up sooner; level with the source, short ones keep it so.
        boolean level = lagMillis < 2000 && transactions.isBetween() && dump.isDrained();
        if (outbox.hasWaited(level ? SHORT_TRANSACTION : LONGEST_TRANSACTION)
                || (!place.file().equals(committed.file()) && idleCommit.due())) {
            commit();
        }
        return true;
    }

    private boolean unpack(Event event) throws SQLException {
        boolean ended = false;
        try (Payload payload = new Payload(event)) {
            for (Event inner = payload.next(); inner != null && outbox.active(); inner = payload.next()) {
                ended = transactions.accept(inner, place);
                if (!ended && mustCommit()) {
                    commit();
                }
            }
        }
        return ended;
    }

    private void pass(Event event, boolean endsTransaction) {
        if (event.end() != 0 && event.type() != EventType.HEARTBEAT_V2) {
            // A large transaction can take a file past what an event's 32 bits can say.
            long end = (offset & -FOUR_GIB) | event.end();
            offset = Math.max(offset, end < offset - FOUR_GIB / 2 ? end + FOUR_GIB : end);
        }
        if (endsTransaction && gtids != null) {
            String gtid = transactions.gtid();
            if (gtid == null) {
                gtids = null;
            } else {
                gtids.add(gtid);
            }
        }
        if (!transactions.isWithin()) {
            place = new Place(place.file(), offset);
        } else if (lagReport.due()) {
            reportLag();
        }
        if (event.seconds() != 0 && (endsTransaction || transactions.isWithin())) {
            // An event's time is cut to whole seconds.
            lagMillis = Math.max(0, System.currentTimeMillis() - 1000 * event.seconds() - 999);
        }
    }
}
