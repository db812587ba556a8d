package io.headwater.producers.polling;

import io.headwater.databases.Rows;
import io.headwater.producers.Outbox;
import io.headwater.producers.Pace;
import io.headwater.runtime.ServiceContext;
import io.headwater.schematypes.Column;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;

/** What the tables of one polling producer share while it runs. */
record Polling(
        Connection connection,
        Relations relations,
        RowMemory memory,
        Outbox outbox,
        Pace pace,
        ServiceContext context) {
    private static final long LONGEST_TRANSACTION = Duration.ofMillis(500).toNanos();

    /** Each table has a place of its own, so the producer has none. */
    record PollingPosition() {}

    Rows query(List<Column> columns, String select) throws SQLException {
        return relations.dialect().query(connection, columns, select);
    }

    boolean mustCommit() {
        return outbox.hasWaited(LONGEST_TRANSACTION);
    }

    void commit() {
        outbox.commit(new PollingPosition());
    }

    void clear(RowMemory.Table rows) {
        rows.beginComparison();
        rows.forgetUnmet(key -> {
            if (mustCommit()) {
                commit();
            }
        });
    }
}
