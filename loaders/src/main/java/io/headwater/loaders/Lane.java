package io.headwater.loaders;

import io.headwater.databases.Database;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.concurrent.Executor;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;

/** A thread with a connection to the target. The tables that share a lane take turns, a transaction each. */
final class Lane implements AutoCloseable {
    private final Connection connection;
    private final ExecutorService thread;

    Lane(Database database, String name) throws SQLException {
        this.connection = database.connect();
        connection.setAutoCommit(false);
        connection.setTransactionIsolation(Connection.TRANSACTION_READ_COMMITTED);
        this.thread = Executors.newSingleThreadExecutor(work -> {
            Thread worker = new Thread(work, name);
            worker.setDaemon(true);
            return worker;
        });
    }

    /** For use on {@link #thread()} only. */
    Connection connection() {
        return connection;
    }

    Executor thread() {
        return thread;
    }

    /** What has not been committed within a moment is rolled back, and will be read again. */
    @Override
    public void close() throws SQLException {
        thread.shutdown();
        try {
            if (thread.awaitTermination(5, TimeUnit.SECONDS)) {
                connection.close();
            } else {
                connection.abort(Runnable::run);
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }
}
