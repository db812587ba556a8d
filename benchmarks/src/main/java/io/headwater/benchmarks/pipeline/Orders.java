package io.headwater.benchmarks.pipeline;

import io.headwater.benchmarks.Checkout;
import io.headwater.benchmarks.Child;
import io.headwater.benchmarks.Workspace;
import io.headwater.testing.TestDatabase;
import io.headwater.testing.TestPostgres;
import java.io.IOException;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicReference;

/** The source table, its backlog of changes, and the test that a target holds the same. */
final class Orders {
    /** The last transaction of backlog.sql, and enough keys to reach every partition. */
    private static final int LAST_ROWS = 50;

    private final Workspace workspace;
    private final TestDatabase source;
    private final int rows;
    private final String checksumQuery;
    private String checksum;
    private long highestKey;
    private long count;

    Orders(Workspace workspace, TestDatabase source, int rows) throws IOException {
        this.workspace = workspace;
        this.source = source;
        this.rows = rows;
        generateIn(source);
        String columns = String.join(", ", source.rows("""
                SELECT attname FROM pg_attribute WHERE attrelid = 'orders'::regclass AND attnum > 0 ORDER BY attnum"""));
        checksumQuery = "SELECT count(*) || ' rows with checksum ' || sum(hashtextextended(ROW(" + columns
                + ")::text, 0)) FROM orders";
        checksum = source.rows(checksumQuery).get(0);
        highestKey = rows;
        count = rows;
    }

    /** The table as it is before the backlog. */
    void generateIn(TestDatabase database) throws IOException {
        psql("orders", database);
    }

    TestDatabase source() {
        return source;
    }

    int rows() {
        return rows;
    }

    int changes() {
        return rows + LAST_ROWS;
    }

    /** Changes the source, and with it what a copy has to hold. */
    void writeBacklog() throws IOException {
        psql("backlog", source);
        checksum = source.rows(checksumQuery).get(0);
        highestKey = Long.parseLong(source.rows("SELECT max(id) FROM orders").get(0));
        count = Long.parseLong(source.rows("SELECT count(*) FROM orders").get(0));
    }

    /**
     * The writer's age when the target first held every row. Each look is an index probe for the highest keys. Once they
     * are there, the rows are counted and compared in the probe's own snapshot, so nothing written later can help.
     */
    Duration awaitCopy(TestDatabase target, Child writer) throws SQLException {
        AtomicReference<Duration> seen = new AtomicReference<>();
        try (Connection connection = target.connect();
                Statement statement = connection.createStatement()) {
            // The new table has no statistics, and a scan of it every 20 ms would slow its writer.
            statement.execute("SET enable_seqscan = off; SET jit = off; SET max_parallel_workers_per_gather = 0");
            connection.setAutoCommit(false);
            connection.setTransactionIsolation(Connection.TRANSACTION_REPEATABLE_READ);
            writer.await(() -> {
                connection.rollback();
                if (!holds(statement, "SELECT to_regclass('orders') IS NOT NULL")
                        || !holds(
                                statement,
                                "SELECT count(*) >= " + LAST_ROWS + " FROM orders WHERE id > "
                                        + (highestKey - LAST_ROWS))) {
                    return false;
                }
                seen.set(writer.age());
                return holds(statement, "SELECT count(*) = " + count + " FROM orders");
            });
            String copied = value(statement, checksumQuery);
            if (!copied.equals(checksum)) {
                throw writer.failure("wrote " + copied + ", but the source has " + checksum);
            }
        }
        return Objects.requireNonNull(seen.get());
    }

    /** The same in MariaDB, by a checksum that both engines can compute. */
    Duration awaitCopyInMariadb(TestDatabase target, Child writer) throws SQLException {
        String sums = "SELECT concat_ws(' ', count(*), sum(customer_id), sum(quantity), sum(amount), count(ship_date),"
                + " sum(ascii(md5(concat_ws(' ', id, status, sku, email, note))))) FROM orders";
        String exists =
                "SELECT count(*) FROM information_schema.TABLES WHERE TABLE_SCHEMA = database() AND TABLE_NAME = 'orders'";
        String hasLast = "SELECT count(*) >= " + LAST_ROWS + " FROM orders WHERE id > " + (highestKey - LAST_ROWS);
        AtomicReference<Duration> seen = new AtomicReference<>();
        try (Connection connection = target.connect();
                Statement statement = connection.createStatement()) {
            connection.setAutoCommit(false);
            connection.setTransactionIsolation(Connection.TRANSACTION_REPEATABLE_READ);
            writer.await(() -> {
                connection.rollback();
                if (!holds(statement, exists) || !holds(statement, hasLast)) {
                    return false;
                }
                seen.set(writer.age());
                return holds(statement, "SELECT count(*) >= " + count + " FROM orders");
            });
            String copied = value(statement, sums);
            if (!source.rows(sums).contains(copied)) {
                throw writer.failure("wrote " + copied + ", but the source has " + source.rows(sums));
            }
        }
        return Objects.requireNonNull(seen.get());
    }

    private static boolean holds(Statement statement, String query) throws SQLException {
        return value(statement, query).matches("t|1");
    }

    private static String value(Statement statement, String query) throws SQLException {
        try (ResultSet result = statement.executeQuery(query)) {
            result.next();
            return result.getString(1);
        }
    }

    private void psql(String script, TestDatabase database) throws IOException {
        workspace.run(
                script,
                new ProcessBuilder(
                        TestPostgres.program("psql").toString(),
                        "--no-psqlrc",
                        "--set=ON_ERROR_STOP=1",
                        "--set=rows=" + rows,
                        "--file=" + Checkout.file("benchmarks/pipeline/" + script + ".sql"),
                        "--username=" + database.user(),
                        database.url().substring("jdbc:".length())));
    }
}
