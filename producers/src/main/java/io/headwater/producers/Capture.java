package io.headwater.producers;

import io.headwater.runtime.Checkup;
import io.headwater.runtime.ServiceContext;
import io.headwater.schematypes.TableSchema;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;

/** One way to find the changes of a database. */
public interface Capture {
    /**
     * Tests the database's settings and the user's grants, and changes nothing.
     *
     * @return the tables that can be captured
     */
    List<TableSchema> check(Connection connection, Checkup checkup) throws SQLException;

    /**
     * Sends changes from the outbox's stored position on, until {@link Outbox#active()} ends.
     *
     * @param connection one to the source, which the caller closes
     */
    void run(Connection connection, Outbox outbox, ServiceContext context) throws SQLException, InterruptedException;
}
