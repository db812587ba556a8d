package io.headwater.app.mysql;

import static io.headwater.app.mysql.Flavor.assertMirrored;
import static io.headwater.testing.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import io.headwater.app.Command;
import io.headwater.app.Rig;
import io.headwater.app.run.Runner;
import io.headwater.schematypes.Change;
import io.headwater.schematypes.ChangeType;
import io.headwater.testing.TestDatabase;
import io.headwater.testing.TestMySql;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Kills, purged logs and other servers: the target ends up equal to the source, or the producer says why not. */
class RestartsTest {
    @TempDir
    Path folder;

    @ParameterizedTest
    @EnumSource
    void aSnapshotUnderTrafficSurvivesAKillAndOutlivesTheLog(Flavor flavor) {
        String readers = flavor == Flavor.MYSQL_5_7 ? "" : "snapshot-readers: 3, ";
        try (Rig rig = flavor.rig(folder).mirror(readers + "snapshot-rate: 12,", "")) {
            rig.source.execute(
                    "CREATE TABLE t (e enum('z', 'a'), k varchar(9) COLLATE utf8mb4_general_ci, n int, v int, PRIMARY KEY (e, k), KEY (n))",
                    "INSERT INTO t SELECT 1 + n % 2, CONCAT(ELT(1 + n % 4, 'a', 'B', 'é', 'Z'), n), n, 0 FROM "
                            + numbers(2000));
            AtomicBoolean busy = new AtomicBoolean(true);
            CompletableFuture<Void> traffic = CompletableFuture.runAsync(() -> {
                Random random = new Random(1);
                for (int i = 0; busy.get(); i++) {
                    rig.source.execute(
                            "UPDATE t SET v = v + 1 WHERE n % 200 = " + random.nextInt(200),
                            i % 7 == 0 ? "UPDATE t SET e = 3 - e, v = v + 1 WHERE n = " + random.nextInt(2000) : "DO 0",
                            i % 31 == 0 ? "DELETE FROM t WHERE n = " + random.nextInt(2000) : "DO SLEEP(0.02)");
                }
            });
            try (Command killed = new Command(folder, "run", rig.file, "--only", "producer")) {
                eventually(() -> assertThat(rig.codes("t")).as(killed::output).contains("A"));
            }
            try {
                try (Runner slow = rig.start("producer")) {
                    for (int n = -1; n >= -3; n--) {
                        Long marker = (long) n;
                        rig.source.execute(
                                "FLUSH BINARY LOGS", "INSERT INTO t VALUES ('a', 'm" + n + "', " + n + ", 0)");
                        eventually(() -> assertThat(rig.changes("t"))
                                .anyMatch(change ->
                                        change.type() == ChangeType.INSERT && marker.equals(change.row()[2])));
                        purge(rig.source);
                    }
                }
                assertThat(rig.codes("t")).as("the snapshot is still under way").doesNotContain("E");
                Runner runner = rig.mirror(readers + "snapshot-rate: 1200,", "").start();
                eventually(() -> assertThat(rig.codes("t")).contains("E"));
                busy.set(false);
                traffic.join();
                assertThat(runner.catchUp()).isEmpty();
            } finally {
                busy.set(false);
            }

            assertMirrored(rig, "t");
            assertThat(rig.codes("t")).containsOnlyOnce("B");
            Map<Object, Long> versions = new HashMap<>();
            for (Change change : rig.changes("t")) {
                if (change.type().hasRow()) {
                    long version = (Long) change.row()[3];
                    Long last = versions.put(change.row()[2], version);
                    assertThat(version)
                            .as("row %s neither goes back nor misses or repeats a change", change.row()[2])
                            .isEqualTo(last == null ? version : change.type() == ChangeType.READ ? last : last + 1);
                }
            }
        }
    }

    @Test
    void severalReadersSendEachRowOnce() {
        try (Rig rig = Flavor.MARIADB.rig(folder).mirror("snapshot-readers: 3,", "")) {
            rig.source.execute(
                    "CREATE TABLE t (a varchar(32), b int, PRIMARY KEY (b, a))",
                    "INSERT INTO t SELECT MD5(seq), seq % 7 FROM seq_1_to_50000");
            rig.catchUp("producer");

            List<Change> changes = rig.changes("t");
            assertThat(changes).hasSize(50_002);
            assertThat(changes.stream()
                            .filter(change -> change.type().hasRow())
                            .map(change -> change.row()[0])
                            .distinct()
                            .count())
                    .isEqualTo(50_000);
        }
    }

    @Test
    void aKillWithinALargeTransactionRepeatsNothing() {
        try (Rig rig = Flavor.MARIADB.rig(folder)) {
            int rows = 250_000;
            rig.source.execute("CREATE TABLE t (id int PRIMARY KEY)", "CREATE TABLE first (id int PRIMARY KEY)");
            rig.catchUp("producer");
            rig.source.execute(
                    "BEGIN",
                    "INSERT INTO first VALUES (1)",
                    "INSERT INTO t SELECT seq FROM seq_1_to_" + rows,
                    "COMMIT");
            try (Command killed = new Command(folder, "run", rig.file, "--only", "producer")) {
                eventually(
                        () -> assertThat(rig.codes("first")).as(killed::output).isEqualTo("BEI"));
            }
            rig.catchUp();

            assertThat(rig.codes("first")).isEqualTo("BEI");
            assertThat(rig.codes("t").length()).isEqualTo(2 + rows);
            assertThat(rig.target.rows("SELECT count(*) FROM t")).containsExactly(String.valueOf(rows));
        }
    }

    @ParameterizedTest
    @EnumSource(names = {"MARIADB", "MYSQL_5_7"})
    void aPurgedLogStopsItUntilASnapshotIsAskedFor(Flavor flavor) throws InterruptedException {
        try (Rig rig = flavor.rig(folder)) {
            rig.source.execute("CREATE TABLE t (id int PRIMARY KEY)", "INSERT INTO t VALUES (1), (2)");
            rig.catchUp();
            rig.source.execute("DELETE FROM t WHERE id = 1", "FLUSH BINARY LOGS");
            purge(rig.source);

            assertThat(rig.failure("producer")).contains("changes may be missing", "headwater snapshot FILE producer");
            new Command(folder, "snapshot", rig.file, "producer").exits(0);
            rig.catchUp();
            assertMirrored(rig, "t");
        }
    }

    @ParameterizedTest
    @EnumSource(names = {"MARIADB", "MYSQL_5_7"})
    void itGoesOnByGtidsOnAReplicaThatTookOverAndAfterItsCrash(Flavor flavor) throws IOException {
        try (TestMySql primary = own(flavor, 1);
                TestMySql replica = own(flavor, 2);
                Rig rig = Flavor.rig(folder, primary.database())) {
            TestDatabase copy =
                    replica.database(rig.source.rows("SELECT DATABASE()").get(0));
            replica.database("mysql")
                    .execute(
                            "FLUSH BINARY LOGS",
                            "CHANGE MASTER TO MASTER_HOST = '127.0.0.1', MASTER_USER = 'root', MASTER_PORT = "
                                    + primary.port()
                                    + (flavor == Flavor.MARIADB
                                            ? ", MASTER_USE_GTID = slave_pos"
                                            : ", MASTER_AUTO_POSITION = 1"),
                            "START SLAVE");
            rig.source.execute("CREATE TABLE t (id int PRIMARY KEY)", "INSERT INTO t VALUES (1)");
            rig.catchUp();
            rig.source.execute("INSERT INTO t VALUES (2)");
            rig.catchUp();
            rig.source.execute("INSERT INTO t VALUES (3)");
            eventually(() -> assertThat(copy.rows("SELECT id FROM t")).hasSize(3));
            primary.stop();
            Files.writeString(rig.file, Files.readString(rig.file).replace(rig.source.url(), copy.url()));
            rig.catchUp();
            try (Runner runner = rig.start()) {
                copy.execute("INSERT INTO t VALUES (4)");
                eventually(() -> assertThat(rig.codes("t")).isEqualTo("BAEIII"));
                replica.stop();
                replica.start();
                copy.execute("INSERT INTO t VALUES (5)");
                assertThat(runner.catchUp()).isEmpty();
            }

            assertThat(rig.codes("t")).isEqualTo("BAEIIII");
            assertThat(rig.target.rows("SELECT id FROM t")).containsExactly("1", "2", "3", "4", "5");

            copy.execute("STOP SLAVE", "RESET MASTER", "FLUSH BINARY LOGS", "INSERT INTO t SELECT id + 10 FROM t");
            assertThat(rig.failure("producer")).contains("changes may be missing");
        }
    }

    @Test
    void itGoesByTaggedGtidsToo() {
        try (TestMySql server = TestMySql.mysql("--gtid-mode=ON", "--enforce-gtid-consistency");
                Rig rig = Flavor.rig(folder, server.database())) {
            String tagged = "SET gtid_next = 'AUTOMATIC:night_job'";
            rig.source.execute("CREATE TABLE t (id int PRIMARY KEY)", tagged, "INSERT INTO t VALUES (1)");
            rig.catchUp("producer");
            rig.source.execute("INSERT INTO t VALUES (2)", tagged, "INSERT INTO t VALUES (3)");
            rig.catchUp("producer");

            assertThat(rig.codes("t")).isEqualTo("BAEII");
            assertThat(rig.changes("t").get(4).origin().transaction())
                    .isEqualTo(rig.source.rows("SELECT @@server_uuid").get(0) + ":night_job:2");
        }
    }

    @ParameterizedTest
    @EnumSource(names = {"MARIADB", "MYSQL"})
    void checkNamesTheGrantsThatAreEnough(Flavor flavor) throws IOException, InterruptedException {
        try (Rig rig = flavor.rig(folder)) {
            String account = "'" + rig.name + "'@'%'";
            rig.source.execute(
                    "CREATE TABLE t (id int PRIMARY KEY, p int, FOREIGN KEY (p) REFERENCES t (id) ON DELETE CASCADE)",
                    "INSERT INTO t VALUES (1, NULL), (2, 1), (3, NULL)",
                    "CREATE USER " + account + " IDENTIFIED BY 'secret'",
                    "GRANT INSERT ON t TO " + account);
            Files.writeString(
                    rig.file,
                    Files.readString(rig.file)
                            .replaceFirst("user: \"root\"", "user: " + rig.name + ", password: secret"));
            String output;
            try {
                rig.source.execute("SET GLOBAL binlog_row_image = MINIMAL");
                output = new Command(folder, "check", rig.file).exits(1);
            } finally {
                rig.source.execute("SET GLOBAL binlog_row_image = FULL");
            }

            assertThat(output).contains("binlog_row_image = 'FULL'");
            List<String> grants = output.lines()
                    .filter(line -> line.contains("Run: GRANT"))
                    .map(line -> line.substring(line.indexOf("GRANT")))
                    .toList();
            assertThat(grants).as(output).hasSize(2);
            rig.source.execute(grants.toArray(String[]::new));
            rig.catchUp();
            rig.source.execute("DELETE FROM t WHERE id = 1");
            rig.catchUp();
            assertMirrored(rig, "t");
        }
    }

    private static TestMySql own(Flavor flavor, int id) {
        String[] both = {
            "--server-id=" + id,
            "--log-slave-updates",
            "--skip-slave-start",
            "--loose-gtid-mode=ON",
            "--loose-enforce-gtid-consistency"
        };
        return flavor == Flavor.MARIADB ? TestMySql.mariadb(both) : TestMySql.mysqlOfVersion("5.7", both);
    }

    /** A server keeps a file while a reader or its own recovery needs it. */
    private static void purge(TestDatabase source) {
        eventually(() -> {
            List<String> files = source.rows("SHOW BINARY LOGS");
            source.execute(
                    "PURGE BINARY LOGS TO '" + files.get(files.size() - 1).replaceFirst("\\|.*", "") + "'");
            assertThat(source.rows("SHOW BINARY LOGS")).hasSize(1);
        });
    }

    private static String numbers(int count) {
        return IntStream.range(0, count)
                .mapToObj(n -> "SELECT " + n + " AS n")
                .collect(Collectors.joining(" UNION ALL ", "(", ") numbers"));
    }
}
