package io.headwater.app.sources;

import static io.headwater.testing.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import io.headwater.app.Rig;
import io.headwater.testing.TestEngine;
import java.nio.file.Path;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A {@code key} that the source does not keep unique. */
class ChosenKeyTest {
    private static final String ROWS = "SELECT code, id FROM t ORDER BY code";

    @ParameterizedTest
    @CsvSource({"POSTGRESQL, PRIMARY KEY", "MARIADB, NOT NULL"})
    void aTwinInTheLogStopsTheProducerAndOneThatHasGoneCostsNoRow(TestEngine engine, String id, @TempDir Path folder) {
        try (Rig rig = new Rig(folder, engine.database(), TestEngine.POSTGRESQL.database())
                .services(TableOptionsTest.services("{name: t, key: code}", ""))) {
            rig.source.execute("CREATE TABLE t (id int " + id + ", code int)", "INSERT INTO t VALUES (1, 1)");
            if (engine == TestEngine.POSTGRESQL) {
                rig.source.execute("ALTER TABLE t REPLICA IDENTITY FULL");
            }
            rig.catchUp();

            rig.source.execute(
                    "INSERT INTO t VALUES (2, 2)",
                    "UPDATE t SET id = 3 WHERE code = 2",
                    "UPDATE t SET code = 3 WHERE code = 2",
                    "DELETE FROM t WHERE code = 3",
                    "INSERT INTO t VALUES (2, 2), (4, 3)");
            rig.catchUp();
            assertThat(rig.codes("t")).isEqualTo("BAEIUDIDII");

            rig.source.execute("INSERT INTO t VALUES (5, 5), (6, 5)");
            assertThat(rig.failure()).contains("several rows have the same code");
            assertThat(rig.failure()).contains("several rows have the same code");

            rig.source.execute("DELETE FROM t WHERE id = 6");
            assertThat(rig.start().catchUp()).isEmpty();
            assertThat(rig.target.rows(ROWS)).containsExactly("1|1", "2|2", "3|4", "5|5");

            rig.source.execute("UPDATE t SET code = code + 1");
            eventually(() -> assertThat(rig.target.rows(ROWS)).containsExactly("2|1", "3|2", "4|4", "6|5"));
        }
    }
}
