package io.headwater.app.postgres;

import static io.headwater.testing.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import io.headwater.app.Rig;
import io.headwater.schematypes.Change;
import io.headwater.schematypes.ChangeType;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What happens to rows, including what the log does not say. */
class ChangesTest {
    private static final String LARGE = "(SELECT string_agg(md5(g::text), '') FROM generate_series(1, 400) g)";

    @AutoClose
    private Rig rig;

    @BeforeEach
    void createRig(@TempDir Path folder) {
        rig = new Rig(folder);
    }

    @Test
    void eachChangeIsOneRecordWithItsOrigin() {
        rig.source.execute("CREATE TABLE t (id int PRIMARY KEY, v int)", "INSERT INTO t VALUES (1, 1)");
        rig.catchUp();
        rig.source.execute(
                "INSERT INTO t VALUES (2, 2)",
                "UPDATE t SET v = 3 WHERE id = 2",
                "UPDATE t SET id = 3 WHERE id = 1",
                "DELETE FROM t WHERE id = 2",
                "TRUNCATE t",
                "INSERT INTO t VALUES (4, 4)");
        rig.catchUp();

        assertThat(rig.codes("t")).isEqualTo("BAEIUDIDTI");
        List<Change> changes = rig.changes("t");
        assertThat(changes.stream().map(change -> change.origin().position()))
                .isSorted()
                .doesNotHaveDuplicates();
        Change last = changes.get(changes.size() - 1);
        assertThat(last.origin().transaction())
                .isEqualTo(rig.source.rows("SELECT xmin FROM t").get(0));
        assertThat(rig.target.rows("SELECT id, v, __source_system, __source_position, __commit_time <= now() FROM t"))
                .containsExactly("4|4|source|" + last.origin().position() + "|t");
    }

    @Test
    void shiftedKeysAndATruncateKeepTheirOrderAcrossPartitions() {
        rig.mirror("partitions: 3,", "metadata-columns: false,");
        rig.source.execute(
                "CREATE TABLE t (id int PRIMARY KEY, v int)",
                "INSERT INTO t SELECT g, g FROM generate_series(1, 500) g");
        rig.catchUp("producer");
        rig.source.execute(
                "TRUNCATE t",
                "INSERT INTO t SELECT g, 10 * g FROM generate_series(1, 300) g",
                "UPDATE t SET id = id - 1");
        rig.catchUp();
        rig.assertMirrored("t");
        assertThat(rig.target.rows("SELECT * FROM t WHERE id = 0")).containsExactly("0|10");
    }

    @Test
    void aLargeValueThatDidNotChangeStaysWhole() {
        rig.source.execute(
                "CREATE TABLE t (id int PRIMARY KEY, n int, doc text NOT NULL)",
                "ALTER TABLE t ALTER doc SET STORAGE EXTERNAL",
                "INSERT INTO t SELECT g, 0, g || " + LARGE + " FROM generate_series(1, 3) g");
        rig.catchUp();
        rig.source.execute(
                "UPDATE t SET n = 1",
                "UPDATE t SET id = 11 WHERE id = 1",
                "UPDATE t SET id = 21 WHERE id = 11",
                "DELETE FROM t WHERE id = 3");
        rig.catchUp();
        rig.assertMirrored("t");
        assertThat(rig.changes("t"))
                .filteredOn(change -> change.type() == ChangeType.UPDATE && change.row()[0].equals(2L))
                .singleElement()
                .satisfies(update -> assertThat((String) update.row()[2]).hasSize(12_801));
    }

    @Test
    void theOldRowComesAlongWhereTheSourceLogsIt() {
        rig.source.execute(
                "CREATE TABLE t (id int PRIMARY KEY, n int, doc text)",
                "ALTER TABLE t REPLICA IDENTITY FULL",
                "INSERT INTO t VALUES (1, 5, " + LARGE + ")");
        rig.catchUp();
        rig.source.execute("UPDATE t SET n = 6", "DELETE FROM t");
        rig.catchUp();
        List<Change> changes = rig.changes("t");
        assertThat(changes.get(3).before()[1]).isEqualTo(5L);
        assertThat(changes.get(3).row()[2]).isEqualTo(changes.get(1).row()[2]);
        assertThat(changes.get(4).row()).containsExactly(1L, null, null);
        assertThat(changes.get(4).before()[1]).isEqualTo(6L);
    }

    @Test
    void aPartitionedTableIsOneTableWhateverBecomesOfItsPartitions() {
        rig.source.execute(
                "CREATE TABLE t (id int, v int, PRIMARY KEY (id)) PARTITION BY RANGE (id)",
                "CREATE TABLE t1 PARTITION OF t FOR VALUES FROM (0) TO (10)",
                "CREATE TABLE t2 PARTITION OF t FOR VALUES FROM (10) TO (20)",
                "INSERT INTO t VALUES (1, 1), (2, 2), (11, 11)");
        rig.start();
        rig.awaitMirrored("t");
        rig.source.execute("UPDATE t SET id = 12 WHERE id = 1");
        rig.awaitMirrored("t");
        rig.source.execute("TRUNCATE t2");
        rig.awaitMirrored("t");
        rig.source.execute("DROP TABLE t1");
        rig.awaitMirrored("t");
    }

    @Test
    void aTableThatIsCreatedLaterJoinsWithWhatAnOpenTransactionWroteToIt() throws SQLException {
        rig.source.execute("CREATE TABLE first (id int PRIMARY KEY)");
        rig.catchUp();
        rig.source.execute("CREATE TABLE t (id int PRIMARY KEY)");
        try (Connection open = rig.source.connect();
                Statement statement = open.createStatement()) {
            open.setAutoCommit(false);
            statement.execute("INSERT INTO t VALUES (1)");
            rig.start();
            eventually(() -> assertThat(rig.codes("t")).isEqualTo("B"));
            open.commit();
        }
        rig.awaitMirrored("t");
    }

    @Test
    void theSlotMovesOnWhileOnlyOtherTablesChange() {
        rig.source.execute("CREATE TABLE t (id int PRIMARY KEY)", "CREATE SCHEMA other");
        rig.start("producer");
        eventually(() -> assertThat(rig.codes("t")).isEqualTo("BE"));
        rig.source.execute("CREATE TABLE other.noise AS SELECT generate_series(1, 100000)");
        String written = rig.source.rows("SELECT pg_current_wal_flush_lsn()").get(0);
        eventually(() -> assertThat(rig.source.rows("SELECT confirmed_flush_lsn >= '" + written
                        + "' FROM pg_replication_slots WHERE database = current_database()"))
                .containsExactly("t"));
    }

    @Test
    void pollingFindsLateCommitsAndDeletesAndSendsNothingTwice() throws SQLException {
        rig.mirror("poll: {column: at, interval: 50ms},", "");
        rig.source.execute(
                "CREATE TABLE t (id int PRIMARY KEY, at timestamptz DEFAULT now())", "INSERT INTO t VALUES (0)");
        rig.start();
        rig.awaitMirrored("t");
        try (Connection late = rig.source.connect();
                Statement statement = late.createStatement()) {
            late.setAutoCommit(false);
            statement.execute("UPDATE t SET at = now() WHERE id = 0");
            rig.source.execute("INSERT INTO t VALUES (2)");
            rig.awaitMirrored("t");
            late.commit();
        }
        rig.awaitMirrored("t");
        rig.source.execute("DELETE FROM t WHERE id = 2");
        rig.awaitMirrored("t");
        assertThat(rig.codes("t")).isEqualTo("BAEAAD");
    }
}
