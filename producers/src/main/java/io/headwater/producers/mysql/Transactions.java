package io.headwater.producers.mysql;

import com.github.shyiko.mysql.binlog.event.EventType;
import com.github.shyiko.mysql.binlog.event.GtidEventData;
import com.github.shyiko.mysql.binlog.event.GtidTaggedEventData;
import com.github.shyiko.mysql.binlog.event.MariadbGtidEventData;
import com.github.shyiko.mysql.binlog.event.XAPrepareEventData;
import io.headwater.producers.Moment;
import io.headwater.producers.Outbox;
import java.sql.SQLException;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Finds where the log's transactions begin and end, and hands on what is in them. None of that is held. */
final class Transactions {
    private static final int MARIADB_PREPARED_XA = 64;

    private final Changes changes;
    private final Statements statements;
    private final Charsets charsets;
    private final Outbox outbox;
    private final Prepared prepared = new Prepared();
    private @Nullable Moment current;
    private @Nullable String gtid;
    private boolean begun;
    private boolean twoPhase;
    private long count;
    private long sent;

    /** Takes how many events of the first transaction an earlier run has sent. */
    Transactions(Changes changes, Statements statements, Charsets charsets, Outbox outbox, long sent) {
        this.changes = changes;
        this.statements = statements;
        this.charsets = charsets;
        this.outbox = outbox;
        this.sent = sent;
    }

    /** Whether other records may be sent now. */
    boolean isBetween() {
        return current == null && sent == 0;
    }

    boolean isWithin() {
        return current != null;
    }

    /** How many events of an unfinished transaction have been sent. */
    long partial() {
        return Math.max(count, sent);
    }

    /** Of the last transaction that began, if it has one. */
    @Nullable
    String gtid() {
        return gtid;
    }

    /**
     * Takes the next event.
     *
     * @param place where its transaction begins
     * @return whether it ended one
     */
    boolean accept(Event event, Place place) throws SQLException {
        switch (event.type()) {
            case GTID, ANONYMOUS_GTID, GTID_TAGGED, MARIADB_GTID -> identify(event, place);
            case XID -> {
                return end();
            }
            case XA_PREPARE -> {
                if (((XAPrepareEventData) event.data()).isOnePhase()) {
                    commit(prepared.lastName(), moment(event, place));
                }
                return end();
            }
            case QUERY, EXECUTE_LOAD_QUERY -> {
                return statement(Query.parse(event, charsets), moment(event, place)) && end();
            }
            case INCIDENT -> changes.distrustAll("the server could not log some changes");
            default -> {
                if (event.type() != EventType.TABLE_MAP && !event.hasRows()) {
                    return false;
                } else if (twoPhase) {
                    prepared.add(event);
                } else if (event.type() == EventType.TABLE_MAP || ++count > sent) {
                    send(event, moment(event, place));
                }
            }
        }
        return false;
    }

    /** A transaction never goes on in the next file: a crash has cut it off. */
    void endFile() {
        if (isWithin()) {
            prepared.giveUp();
            changes.rollBack();
            end();
        }
    }

    private void identify(Event event, Place place) {
        long micros = 0;
        if (event.data() instanceof MariadbGtidEventData mariaDb) {
            gtid = Integer.toUnsignedString((int) mariaDb.getDomainId()) + "-" + event.serverId() + "-"
                    + mariaDb.getSequence();
            begun = (mariaDb.getFlags() & MariadbGtidEventData.FL_STANDALONE) == 0;
            if ((mariaDb.getFlags() & MARIADB_PREPARED_XA) != 0) {
                beginTwoPhase();
            }
        } else if (event.data() instanceof GtidTaggedEventData tagged) {
            gtid = tagged.getMySqlGtid().toString();
            micros = tagged.getImmediateCommitTimestamp();
        } else if (event.data() instanceof GtidEventData plain) {
            gtid = event.type() == EventType.GTID ? plain.getMySqlGtid().toString() : null;
            micros = plain.getImmediateCommitTimestamp();
        }
        Instant time = micros == 0 ? Instant.ofEpochSecond(event.seconds()) : Instant.ofEpochSecond(0, micros * 1000);
        current = new Moment(place.number(), gtid == null ? place.toString() : gtid, time);
    }

    /** Without GTIDs, MySQL 5.6 begins a transaction with no event of its own. */
    private Moment moment(Event event, Place place) {
        if (current == null) {
            gtid = null;
            current = new Moment(place.number(), place.toString(), Instant.ofEpochSecond(event.seconds()));
        }
        return current;
    }

    /** Returns whether it ends its transaction. */
    private boolean statement(Query query, Moment moment) throws SQLException {
        String sql = query.sql();
        if (sql.equals("BEGIN")) {
            begun = true;
        } else if (sql.equals("COMMIT")) {
            return true;
        } else if (sql.startsWith("ROLLBACK")) {
            prepared.giveUp();
            changes.rollBack();
            return sql.equals("ROLLBACK");
        } else if (sql.startsWith("SAVEPOINT ")) {
            outbox.heard(sql.substring("SAVEPOINT ".length()).replace("`", "").replace("\"", ""));
        } else if (sql.startsWith("XA START ")) {
            beginTwoPhase();
        } else if (sql.startsWith("XA END ")) {
            prepared.end(xid(sql));
        } else if (sql.startsWith("XA COMMIT ")) {
            commit(xid(sql), moment);
            return true;
        } else if (sql.startsWith("XA ROLLBACK ")) {
            prepared.take(xid(sql));
            return true;
        } else if (++count > sent) {
            statements.apply(new Tokens(query), moment);
        }
        return !begun;
    }

    private void beginTwoPhase() {
        begun = true;
        twoPhase = true;
        prepared.begin();
    }

    private void commit(String xid, Moment moment) {
        List<Event> events = prepared.take(xid);
        if (events == null) {
            changes.distrustAll("an XA transaction committed whose rows are no longer at hand");
        } else {
            events.forEach(event -> send(event, moment));
        }
    }

    private void send(Event event, Moment moment) {
        if (event.type() == EventType.TABLE_MAP) {
            changes.announce(event);
        } else {
            changes.send(event, moment);
        }
    }

    private boolean end() {
        changes.endTransaction();
        outbox.endTransaction();
        current = null;
        begun = false;
        twoPhase = false;
        count = 0;
        sent = 0;
        return true;
    }

    private static String xid(String sql) {
        return sql.substring(sql.indexOf(' ', "XA ".length()) + 1);
    }
}
