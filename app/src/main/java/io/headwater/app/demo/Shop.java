package io.headwater.app.demo;

import io.headwater.databases.Database;
import io.headwater.databases.Sql;
import io.headwater.runtime.Faults;
import java.math.BigDecimal;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Random;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import org.slf4j.LoggerFactory;

/** Plays the application in front of the demo's ERP database: steady sales, some of them faulty, and one migration. */
final class Shop implements AutoCloseable {
    static final int SECONDS_TO_ALTER = 20;

    private static final int SALES_KEPT = 20_000;
    private static final int CUSTOMERS = 200;
    private static final int PRODUCTS = 40;
    private static final List<String> COUNTRIES = List.of("DE", " de", "FR", "fr ", "US", "us", "JP", "BR");
    private static final List<String> CHANNELS = List.of("web", "store", "phone");

    private final Connection connection;
    private final Random random = new Random(1);
    private final ScheduledExecutorService clock = Executors.newSingleThreadScheduledExecutor();
    private long newest;
    private boolean altered;

    private interface Business {
        void run() throws SQLException;
    }

    @SuppressWarnings("FutureReturnValueIgnored") // The tasks log their own failures.
    Shop(Database erp) throws SQLException {
        connection = erp.connect();
        newest = Long.parseLong(Sql.text(connection, "SELECT MAX(ID) FROM SALES"));
        clock.scheduleAtFixedRate(logged(this::trade), 0, 100, TimeUnit.MILLISECONDS);
    }

    void migrateSoon() {
        var unused = clock.schedule(logged(this::migrate), SECONDS_TO_ALTER, TimeUnit.SECONDS);
    }

    @Override
    public void close() throws SQLException, InterruptedException {
        clock.shutdownNow();
        clock.awaitTermination(5, TimeUnit.SECONDS);
        connection.close();
    }

    private void trade() throws SQLException {
        int sign = random.nextInt(40) == 0 ? -1 : 1;
        Sql.update(
                connection,
                "INSERT INTO SALES (ID, CUSTOMER_ID, PRODUCT_ID, QUANTITY, AMOUNT, COUNTRY, STATUS) VALUES (?, ?, ?, ?, ?, ?, ?)",
                ++newest,
                1 + random.nextInt(CUSTOMERS),
                1 + random.nextInt(PRODUCTS),
                1 + random.nextInt(9),
                BigDecimal.valueOf(sign * (500L + random.nextInt(50_000)), 2),
                COUNTRIES.get(random.nextInt(COUNTRIES.size())),
                random.nextInt(8) == 0 ? "D" : "O");
        if (altered) {
            Sql.update(
                    connection,
                    "UPDATE SALES SET CHANNEL = ? WHERE ID = ?",
                    CHANNELS.get(random.nextInt(CHANNELS.size())),
                    newest);
        }
        Sql.update(connection, "UPDATE SALES SET STATUS = 'S' WHERE ID = ?", newest - random.nextInt(200));
        switch (random.nextInt(20)) {
            case 0 ->
                Sql.update(
                        connection,
                        "DELETE FROM SALES WHERE ID = ? OR ID < ?",
                        newest - random.nextInt(500),
                        newest - SALES_KEPT);
            case 1, 2 ->
                Sql.update(
                        connection,
                        "UPDATE CUSTOMERS SET POINTS = POINTS + 10 WHERE ID = ?",
                        1 + random.nextInt(CUSTOMERS));
            case 3 ->
                Sql.update(
                        connection,
                        "UPDATE PRODUCTS SET STOCK = ? WHERE ID = ?",
                        random.nextInt(500),
                        1 + random.nextInt(PRODUCTS));
            default -> {}
        }
    }

    private void migrate() throws SQLException {
        Sql.execute(connection, "ALTER TABLE SALES ADD COLUMN CHANNEL VARCHAR(10)");
        Sql.execute(connection, "ALTER TABLE SALES ALTER COLUMN AMOUNT SET DATA TYPE NUMERIC(14,2)");
        altered = true;
    }

    private static Runnable logged(Business business) {
        return () -> {
            try {
                business.run();
            } catch (SQLException e) {
                LoggerFactory.getLogger(Shop.class).warn("The demo's shop: {}", Faults.describe(e));
            }
        };
    }
}
