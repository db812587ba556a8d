package io.headwater.producers.postgres;

import io.headwater.databases.Rows;
import io.headwater.databases.Sql;
import io.headwater.databases.postgres.Literals;
import io.headwater.schematypes.Column;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Runs several queries at once, each on a connection of its own that sees the same view. */
final class Readers implements AutoCloseable {
    /** A batch holds what a reader gets in this time, so that large rows cannot fill the heap. */
    private static final long BATCH_NANOS = 1_000_000;

    private final Source source;
    private final int count;
    private final List<Connection> connections = new ArrayList<>();
    private final ExecutorService threads = Executors.newCachedThreadPool();

    /** Some rows of one query. Its last batch has ended, or has the failure. */
    private record Batch(
            List<@Nullable Object[]> rows,
            boolean ended,
            @Nullable Throwable failure) {}

    /** Connects only once it is used. */
    Readers(Source source, int count) {
        this.source = source;
        this.count = count;
    }

    int count() {
        return count;
    }

    /** Gives the reader, on this thread, the rows of all queries, in no order. Returns how many. */
    long read(Connection viewer, List<Column> columns, List<String> queries, Consumer<@Nullable Object[]> reader)
            throws SQLException {
        String view = Sql.text(viewer, "SELECT pg_export_snapshot()");
        BlockingQueue<Batch> batches = new ArrayBlockingQueue<>(2 * count);
        for (int i = 0; i < queries.size(); i++) {
            if (i == connections.size()) {
                connections.add(source.connectReader());
            }
            Connection connection = connections.get(i);
            // DDL that waits for the viewer's lock must not make these wait for ever behind it.
            Sql.execute(
                    connection,
                    "SET TRANSACTION SNAPSHOT " + Literals.string(view) + "; SET LOCAL lock_timeout = '200ms'");
            String query = queries.get(i);
            threads.execute(() -> {
                try {
                    batches.put(fill(connection, columns, query, batches));
                } catch (InterruptedException closed) {
                    Thread.currentThread().interrupt();
                }
            });
        }
        long rows = 0;
        for (int ended = 0; ended < queries.size(); ) {
            Batch batch = next(batches);
            batch.rows.forEach(reader);
            rows += batch.rows.size();
            ended += batch.ended ? 1 : 0;
        }
        return rows;
    }

    @Override
    public void close() throws SQLException {
        threads.shutdownNow();
        for (Connection connection : connections) {
            connection.abort(Runnable::run);
        }
    }

    /** Returns the last batch. */
    private Batch fill(Connection connection, List<Column> columns, String select, BlockingQueue<Batch> batches)
            throws InterruptedException {
        List<@Nullable Object[]> batch = new ArrayList<>();
        try {
            try (Rows rows = source.dialect().query(connection, columns, select)) {
                long began = System.nanoTime();
                for (@Nullable Object[] row = rows.next(); row != null; row = rows.next()) {
                    batch.add(row);
                    if (System.nanoTime() - began > BATCH_NANOS) {
                        batches.put(new Batch(batch, false, null));
                        batch = new ArrayList<>();
                        began = System.nanoTime();
                    }
                }
            }
            connection.rollback();
            return new Batch(batch, true, null);
        } catch (SQLException | RuntimeException | Error e) {
            return new Batch(List.of(), true, e);
        }
    }

    private static Batch next(BlockingQueue<Batch> batches) throws SQLException {
        try {
            Batch batch = batches.take();
            if (batch.failure instanceof SQLException failure) {
                throw failure;
            } else if (batch.failure != null) {
                throw new IllegalStateException(batch.failure);
            }
            return batch;
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new IllegalStateException(e);
        }
    }
}
