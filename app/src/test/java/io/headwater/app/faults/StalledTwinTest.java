package io.headwater.app.faults;

import static io.headwater.testing.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import io.headwater.databases.Database;
import io.headwater.databases.Sql;
import io.headwater.databases.Team;
import io.headwater.testing.TestDatabase;
import io.headwater.testing.TestEngine;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.postgresql.PGConnection;

/** A fault run seldom freezes a loader in the few milliseconds in which it holds a lock. */
class StalledTwinTest {
    /** The engines wait out the same seconds. */
    @Test
    void aWriterThatStallsLosesItsLocks() {
        List<CompletableFuture<List<String>>> outcomes = Stream.of(TestEngine.values())
                .map(TestEngine::database)
                .map(target -> CompletableFuture.supplyAsync(() -> overtake(target), work -> new Thread(work).start()))
                .toList();

        assertThat(outcomes).allSatisfy(rows -> assertThat(rows.join()).containsExactly("successor"));
    }

    private static List<String> overtake(TestDatabase target) {
        target.execute("CREATE TABLE t (id int PRIMARY KEY, owner varchar(20))", "INSERT INTO t VALUES (1, 'nobody')");
        Database database = new Database("target", target.url(), target.user(), null);
        try (Connection stalled = database.connect();
                Connection successor = database.connect();
                Connection outsider = database.connect()) {
            Team team = database.dialect().team("twins");
            team.enlist(stalled);
            team.enlist(successor);
            stalled.setAutoCommit(false);
            Sql.execute(stalled, "UPDATE t SET owner = 'stalled'");
            if (stalled.isWrapperFor(PGConnection.class)) {
                stalled.unwrap(PGConnection.class).getCopyAPI().copyIn("COPY t FROM STDIN");
            }

            CompletableFuture<Void> write = CompletableFuture.runAsync(
                    () -> {
                        try {
                            Sql.execute(successor, "UPDATE t SET owner = 'successor' WHERE owner = 'nobody'");
                        } catch (SQLException e) {
                            throw new IllegalStateException(e);
                        }
                    },
                    work -> new Thread(work).start());
            eventually(() -> {
                team.endStalled(outsider);
                assertThat(write).isCompleted();
            });
            return target.rows("SELECT owner FROM t");
        } catch (SQLException e) {
            throw new IllegalStateException(e);
        }
    }
}
