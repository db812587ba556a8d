package io.headwater.producers.mysql;

import io.headwater.databases.Sql;
import io.headwater.runtime.Fingerprint;
import java.sql.Connection;
import java.sql.SQLException;

/**
 * A predecessor that is frozen or cut off can no longer write to Kafka, but in the middle of a snapshot's chunk it holds
 * a lock that the application's DDL waits for. The working instance's reader is known by a named lock.
 */
final class Succession {
    private static final int NO_SUCH_THREAD = 1094;
    private static final int NOT_ITS_OWNER = 1095;

    private Succession() {}

    /** Ends the predecessor's reader, which a user may do to its own, and puts this one in its place. */
    static void takeOver(Connection reader, String serviceId) throws SQLException {
        String lock = "headwater_" + Fingerprint.of(serviceId);
        String holder = Sql.text(reader, "SELECT COALESCE(IS_USED_LOCK('" + lock + "'), 0)");
        try {
            if (!holder.equals("0")) {
                Sql.execute(reader, "KILL " + holder);
            }
        } catch (SQLException e) {
            if (e.getErrorCode() != NO_SUCH_THREAD && e.getErrorCode() != NOT_ITS_OWNER) {
                throw e;
            }
        }
        Sql.execute(reader, "DO GET_LOCK('" + lock + "', 5)");
    }
}
