package io.headwater.producers.postgres;

import io.headwater.databases.Dialect;
import io.headwater.databases.Sql;
import io.headwater.schematypes.HeadwaterException;
import io.headwater.schematypes.TableName;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;

/** The producer's publication, which says whose changes the log is decoded for. */
record Publication(Dialect dialect, Connection connection, String name) {
    private static final String OPTIONS = " WITH (publish_via_partition_root = true)";

    /** Refuses one that was made by hand and would leave changes out. */
    boolean exists() throws SQLException {
        List<Boolean> fits = Sql.list(
                connection,
                "SELECT pubinsert AND pubupdate AND pubdelete AND pubtruncate AND pubviaroot AND NOT puballtables"
                        + " FROM pg_publication WHERE pubname = ?",
                row -> row.getBoolean(1),
                name);
        if (fits.contains(false)) {
            throw new HeadwaterException("Cannot use the publication " + name + ": it was made with other options."
                    + " Drop it, and run: " + create() + ";");
        }
        return !fits.isEmpty();
    }

    String create() {
        return "CREATE PUBLICATION " + dialect.quote(name) + OPTIONS;
    }

    String add(TableName table) {
        return "ALTER PUBLICATION " + dialect.quote(name) + " ADD TABLE ONLY " + dialect.quote(table);
    }

    String drop(TableName table) {
        return "ALTER PUBLICATION " + dialect.quote(name) + " DROP TABLE ONLY " + dialect.quote(table);
    }

    List<TableName> tables() throws SQLException {
        return Sql.list(connection, """
                SELECT n.nspname, c.relname FROM pg_publication p JOIN pg_publication_rel r ON r.prpubid = p.oid
                JOIN pg_class c ON c.oid = r.prrelid JOIN pg_namespace n ON n.oid = c.relnamespace
                WHERE p.pubname = ?""", row -> new TableName(row.getString(1), row.getString(2)), name);
    }

    /** Whether the user may alter it. One that a superuser keeps by hand may hold more tables than are captured. */
    boolean isOwned() throws SQLException {
        return Sql.any(
                connection, "SELECT FROM pg_publication WHERE pubname = ? AND pg_has_role(pubowner, 'USAGE')", name);
    }
}
