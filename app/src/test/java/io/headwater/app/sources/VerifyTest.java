package io.headwater.app.sources;

import static org.assertj.core.api.Assertions.assertThat;

import io.headwater.app.Main;
import io.headwater.app.Rig;
import io.headwater.testing.TestEngine;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class VerifyTest {
    @TempDir
    private Path folder;

    @Test
    void namesEachKeyThatDiffersAcrossEnginesAndRepairsThem() {
        try (Rig rig = new Rig(folder, TestEngine.POSTGRESQL.database(), TestEngine.MARIADB.database())) {
            rig.source.execute(
                    "CREATE TABLE t (k text, id int, n numeric, c char(4), at timestamptz, f real, b bytea, PRIMARY KEY (k, id))",
                    "INSERT INTO t SELECT k, g, g / 8.0, 'x', now(), 0.1, '\\x00ff'"
                            + " FROM generate_series(1, 300) g, unnest(ARRAY['a', 'A', 'é ']) k");
            rig.catchUp();
            assertThat(verify(rig, 0)).contains("equal", "900 rows");

            rig.target.execute(
                    "UPDATE t SET n = n + 0.001, f = NULL WHERE k = 'A' AND id = 5",
                    "UPDATE t SET id = 999 WHERE k = 'a' AND id = 7");
            assertThat(verify(rig, 1, "--repair"))
                    .contains(
                            "in 3 rows",
                            "[\"A\",5] differs in n, f",
                            "[\"a\",7] is missing from the target",
                            "[\"a\",999] should not be in the target",
                            "producer is not running",
                            "when the pipeline next runs");
            rig.catchUp();
            verify(rig, 0);
        }
    }

    @Test
    void liveTrafficRaisesNoAlarmAndHidesNoDifference() throws InterruptedException {
        try (Rig rig = new Rig(folder)) {
            rig.source.execute(
                    "CREATE TABLE t (id int PRIMARY KEY, v int)",
                    "INSERT INTO t SELECT g, 0 FROM generate_series(1, 2000) g");
            rig.start();
            rig.awaitMirrored("t");
            Thread traffic = new Thread(() -> rig.source.execute("""
                    DO $$ BEGIN WHILE EXISTS (SELECT FROM t WHERE id = 2000) LOOP
                      UPDATE t SET v = v + 1 WHERE id = 1 OR id = (SELECT (random() * 1000)::int); COMMIT; PERFORM pg_sleep(0.004);
                    END LOOP; END $$"""));
            traffic.start();
            try {
                verify(rig, 0);
                rig.target.execute("DELETE FROM t WHERE id = 1500");
                assertThat(verify(rig, 0, "--repair"))
                        .contains("in 1 row.", "[1500] is missing", "equal")
                        .doesNotContain("still wait");
            } finally {
                rig.source.execute("DELETE FROM t WHERE id = 2000");
                traffic.join();
            }
        }
    }

    @Test
    void appliesTheTablesOptionsAndTheRules() {
        try (Rig rig = new Rig(folder).services("""
                producers:
                  producer: {connection: source, tables: [{name: t, exclude-columns: [secret], where: id > 1}], topic: "NAME.{table}"}
                rules:
                  rules:
                    from: NAME.t
                    to: NAME.clean
                    steps:
                      - rename: {id: number}
                      - set: {twice: "v * 2", seen: "now()"}
                      - set: {later: "seen + interval '1 hour'"}
                      - filter: v <> 30
                      - {check: small, that: v < 50}
                loaders:
                  loader: {connection: target, topics: [NAME.clean], types: {t.v: "numeric(9,1)", t.number: text}}
                """)) {
            rig.source.execute(
                    "CREATE TABLE t (id int PRIMARY KEY, secret text, v int)",
                    "INSERT INTO t SELECT g, 'hush', 10 * g FROM generate_series(1, 6) g");
            rig.catchUp();
            assertThat(verify(rig, 0)).contains("2 rows", "cannot compute them again: seen, later.");
            rig.target.execute("UPDATE t SET twice = 0 WHERE number = '4'");
            assertThat(verify(rig, 1)).contains("[\"4\"] differs in twice");
        }
    }

    private static String verify(Rig rig, int exitCode, String... options) {
        StringWriter output = new StringWriter();
        int code = Main.commandLine()
                .setOut(new PrintWriter(output, true))
                .setErr(new PrintWriter(output, true))
                .execute(Stream.concat(Stream.of("verify", rig.file.toString()), Stream.of(options))
                        .toArray(String[]::new));
        assertThat(code).as(output.toString()).isEqualTo(exitCode);
        return output.toString();
    }
}
