package io.headwater.producers.postgres;

import io.headwater.databases.Sql;
import io.headwater.runtime.Fingerprint;
import io.headwater.runtime.PassingFault;
import io.headwater.schematypes.HeadwaterException;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Locale;
import java.util.Optional;
import java.util.OptionalLong;

/** The producer's replication slot, which keeps the log that has not been confirmed. */
record Slot(Connection connection, String name) {
    private static final int LONGEST_NAME = 63;
    private static final String UNDEFINED_OBJECT = "42704";

    /** How the slot stands. {@code lost} means that the server has removed log that it needs. */
    record State(long confirmed, boolean lost, boolean ours) {}

    /** The name of a service's slot and publication. PostgreSQL allows fewer characters there than an id may have. */
    static String nameFor(String serviceId) {
        String plain = serviceId.toLowerCase(Locale.ROOT).replaceAll("[^a-z0-9]", "_");
        return plain.substring(0, Math.min(plain.length(), LONGEST_NAME - 9)) + "_" + Fingerprint.of(serviceId);
    }

    /** Refuses a slot of this name that is another database's. */
    Optional<State> state() throws SQLException {
        Optional<State> state = Sql.list(
                        connection,
                        """
                        SELECT coalesce(confirmed_flush_lsn, '0/0')::text, coalesce(wal_status = 'lost', false),
                          database = current_database() AND plugin = 'pgoutput'
                        FROM pg_replication_slots WHERE slot_name = ?""",
                        row -> new State(Source.lsn(row.getString(1)), row.getBoolean(2), row.getBoolean(3)),
                        name)
                .stream()
                .findFirst();
        if (state.isPresent() && !state.get().ours) {
            throw new HeadwaterException(
                    "Cannot use the replication slot " + name + ": it belongs to another database of"
                            + " this server. Give the pipeline or the producer another name, or run: " + drop() + ";");
        }
        if (state.isPresent() && state.get().confirmed == 0) {
            throw new PassingFault("The replication slot " + name + " is still being created.");
        }
        return state;
    }

    /** The log from the oldest place that the slot needs to its end; empty if the slot keeps none. */
    OptionalLong retainedBytes() throws SQLException {
        return Sql.list(connection, """
                SELECT (pg_current_wal_lsn() - restart_lsn)::bigint FROM pg_replication_slots
                WHERE slot_name = ? AND restart_lsn IS NOT NULL""", row -> row.getLong(1), name).stream()
                .mapToLong(Long::longValue)
                .findFirst();
    }

    /** Leaves a slot of this name alone that is another database's. */
    void dropIfThere() throws SQLException {
        try {
            Sql.any(connection, """
                    SELECT pg_drop_replication_slot(slot_name) FROM pg_replication_slots
                    WHERE slot_name = ? AND database = current_database()""", name);
        } catch (SQLException e) {
            // Another instance has been quicker.
            if (!UNDEFINED_OBJECT.equals(e.getSQLState())) {
                throw e;
            }
        }
    }

    String create() {
        return "SELECT lsn::text FROM pg_create_logical_replication_slot('" + name + "', 'pgoutput')";
    }

    String drop() {
        return "SELECT pg_drop_replication_slot('" + name + "')";
    }
}
