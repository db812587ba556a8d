package io.headwater.app.topologies;

import static io.headwater.testing.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import io.headwater.testing.TestDatabase;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicLong;

/** Does one thing to a database again and again, in a thread of its own, until it is closed. */
final class Traffic implements AutoCloseable {
    /** One round, which is one transaction. */
    interface Round {
        void run(Statement statement, Random random) throws SQLException;
    }

    private final AtomicLong rounds = new AtomicLong();
    private final CompletableFuture<Void> done;
    private volatile boolean closed;

    Traffic(TestDatabase database, long seed, Round round) {
        done = CompletableFuture.runAsync(
                () -> {
                    Random random = new Random(seed);
                    try (Connection connection = database.connect();
                            Statement statement = connection.createStatement()) {
                        connection.setAutoCommit(false);
                        while (!closed) {
                            try {
                                round.run(statement, random);
                                connection.commit();
                                rounds.incrementAndGet();
                            } catch (SQLException e) {
                                // A deadlock, or a view that is older than an ALTER TABLE.
                                if (!String.valueOf(e.getSQLState()).startsWith("40") && e.getErrorCode() != 1412) {
                                    throw e;
                                }
                                connection.rollback();
                            }
                            statement.execute(
                                    database.url().contains("postgresql")
                                            ? "SELECT pg_sleep(0.002)"
                                            : "DO SLEEP(0.002)");
                            connection.commit();
                        }
                    } catch (SQLException e) {
                        throw new IllegalStateException(e);
                    }
                },
                work -> new Thread(work).start());
    }

    /** Waits for so many more rounds. */
    void await(int more) {
        long goal = rounds.get() + more;
        eventually(() -> assertThat(done.isDone() || rounds.get() >= goal).isTrue());
    }

    /** Throws what a round has thrown. */
    @Override
    public void close() {
        closed = true;
        done.join();
    }
}
