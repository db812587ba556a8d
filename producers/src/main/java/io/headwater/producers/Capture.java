package io.headwater.producers;

import io.headwater.runtime.Checkup;
import io.headwater.runtime.Control;
import io.headwater.runtime.ServiceContext;
import io.headwater.schematypes.TableName;
import io.headwater.schematypes.TableSchema;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.OptionalLong;
import java.util.Set;

/** One way to find the changes of a database. */
public interface Capture {
    /**
     * Tests the database's settings and the user's grants, and changes nothing.
     *
     * @return the tables that can be captured
     */
    List<TableSchema> check(Connection connection, Checkup checkup) throws SQLException;

    /** The tables that the settings select now. */
    default Set<TableName> tables(ProducerSettings settings, Connection connection) throws SQLException {
        return settings.tables().select(settings.database().dialect().tables(connection), connection.getSchema());
    }

    /** Stands for a table's captured rows in a FROM clause. */
    default String from(ProducerSettings settings, Connection connection, TableName table) throws SQLException {
        return settings.database().dialect().quote(table);
    }

    /** How many bytes of log the source keeps, for the producer with this id or for all. It connects by itself. */
    default OptionalLong retainedLog(String id) throws SQLException {
        return OptionalLong.empty();
    }

    /** Drops what it has created in the source. If that loses its place in the log, it asks for a snapshot first. */
    default void release(String id, Control control) throws SQLException {}

    /** Whether it sends just the keys that a request names, rather than their whole table. */
    default boolean resendsKeys() {
        return false;
    }

    /**
     * Sends changes from the outbox's stored position on, until {@link Outbox#active()} ends.
     *
     * @param connection one to the source, which the caller closes
     */
    void run(Connection connection, Outbox outbox, ServiceContext context) throws SQLException, InterruptedException;
}
