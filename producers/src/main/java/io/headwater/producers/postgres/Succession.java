package io.headwater.producers.postgres;

import io.headwater.databases.Sql;
import java.sql.Connection;
import java.sql.SQLException;

/**
 * A predecessor that is frozen or cut off can no longer write to Kafka, but its sessions still hold the slot, and maybe a
 * lock that the application's DDL waits for. The working instance's sessions have the slot's name as their application's.
 */
final class Succession {
    private static final String APPLICATION = "ApplicationName";

    private Succession() {}

    /** Ends the predecessor's sessions, which a user may do to its own, and names this one. */
    static void takeOver(Connection connection, String slot) throws SQLException {
        Sql.list(connection, """
                SELECT pg_terminate_backend(pid, 5000) FROM pg_stat_activity
                WHERE application_name = ? AND usename = session_user AND datname = current_database()""", row -> row.getBoolean(1), slot);
        join(connection, slot);
    }

    /** Names a further session of the working instance. */
    static void join(Connection further, Connection first) throws SQLException {
        join(further, first.getClientInfo(APPLICATION));
    }

    static void join(Connection connection, String slot) throws SQLException {
        connection.setClientInfo(APPLICATION, slot);
    }
}
