package io.headwater.producers.oracle;

import io.headwater.producers.Moment;
import io.headwater.producers.Outbox;
import io.headwater.producers.oracle.LogEvent.Offset;
import io.headwater.schematypes.TableName;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Sends the log's events, and knows the position that follows them. */
final class LogReader implements AutoCloseable {
    private static final long LONGEST_TRANSACTION = Duration.ofMillis(500).toNanos();

    private final Server server;
    private final Roster roster;
    private final Rereads rereads;
    private final Changes changes;
    private final Outbox outbox;
    private final String incarnation;
    private final Map<String, Long> seen = new HashMap<>();
    private @Nullable Miner miner;
    private Set<TableName> reread = Set.of();
    private Offset offset;
    private long reached;
    private @Nullable Partial partial;
    private @Nullable String transaction;
    private boolean level;

    /**
     * What is stored.
     *
     * @param reached nothing that has been sent is from after this SCN
     */
    record OraclePosition(
            String incarnation,
            Offset offset,
            long reached,
            @Nullable Partial partial) {}

    /** A transaction after the offset, with how many of each table's changes have been sent. */
    record Partial(String transaction, Map<String, Long> sent) {}

    LogReader(Server server, Connection reader, Roster roster, Outbox outbox, OraclePosition from) {
        this.server = server;
        this.roster = roster;
        this.rereads = new Rereads(server, reader);
        this.changes = new Changes(rereads);
        this.outbox = outbox;
        this.incarnation = from.incarnation;
        this.offset = from.offset;
        this.reached = from.reached;
        this.partial = from.partial;
    }

    /** Starts LogMiner, and starts it again if other tables are now read from the source. For between transactions. */
    void mine() throws SQLException {
        Set<TableName> wanted = roster.reread();
        if (miner == null || !wanted.equals(reread)) {
            close();
            reread = wanted;
            miner = new Miner(server, new Miner.Scope(roster::selects, wanted), offset);
        }
    }

    /** Sends the next event. Returns false if none comes in time. */
    boolean follow(long millis) throws SQLException, InterruptedException {
        LogEvent event = Objects.requireNonNull(miner).next(millis);
        if (event instanceof LogEvent.Row row) {
            send(row);
        } else if (event instanceof LogEvent.Commit commit) {
            rereads.flush();
            partial = partial != null && partial.transaction.equals(commit.transaction()) ? null : partial;
            endTransaction();
            offset = commit.offset();
        } else if (event instanceof LogEvent.Statement statement) {
            pass(statement.moment());
            roster.follow(statement);
            endTransaction();
            // The rows that follow may be those of a new large column.
            mine();
        } else if (event instanceof LogEvent.Level next) {
            offset = next.offset();
            if (next.scn() >= reached) {
                reached = next.scn();
                level = true;
                // One that has not come again has only changed tables that are no longer selected.
                partial = null;
                endTransaction();
            }
            Instant time = next.time();
            if (time != null) {
                outbox.lag(Math.max(0, System.currentTimeMillis() - time.toEpochMilli()));
            }
        }
        return event != null;
    }

    /** Whether no transaction has been sent in part. */
    boolean isBetweenTransactions() {
        return transaction == null && partial == null;
    }

    /** Whether the transactions that have been sent are just those that a query as of {@link #now} sees. */
    boolean isLevel() {
        return level && isBetweenTransactions();
    }

    Moment now() {
        return Moment.at(reached);
    }

    boolean mustCommit() {
        return outbox.hasWaited(LONGEST_TRANSACTION);
    }

    void commit() throws SQLException {
        rereads.flush();
        Partial stored = partial;
        if (transaction != null && (stored == null || stored.transaction.equals(transaction))) {
            Map<String, Long> sent = new TreeMap<>(stored == null ? Map.of() : stored.sent);
            seen.forEach((table, count) -> sent.merge(table, count, Math::max));
            stored = new Partial(transaction, sent);
        }
        outbox.commit(new OraclePosition(incarnation, offset, reached, stored));
    }

    @Override
    public void close() throws SQLException {
        if (miner != null) {
            miner.close();
        }
    }

    private void send(LogEvent.Row row) throws SQLException {
        transaction = row.moment().transaction();
        pass(row.moment());
        String name = row.table().toString();
        long number = seen.merge(name, 1L, Long::sum);
        boolean repeated = partial != null
                && partial.transaction.equals(transaction)
                && number <= partial.sent.getOrDefault(name, 0L);
        CapturedTable table = roster.get(row.table());
        if (!repeated && table != null && table.takes(row.moment().position())) {
            changes.send(table, row);
        }
    }

    private void endTransaction() {
        transaction = null;
        seen.clear();
        if (partial == null) {
            outbox.endTransaction();
        }
    }

    private void pass(Moment moment) {
        if (moment.position() > reached) {
            reached = moment.position();
            level = false;
        }
    }
}
