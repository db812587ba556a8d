package io.headwater.app.topologies;

import static io.headwater.testing.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.headwater.app.Http;
import io.headwater.app.Rig;
import io.headwater.schematypes.Column;
import io.headwater.testing.TestDatabase;
import io.headwater.testing.TestEngine;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Several sources, several targets, and a target that is the next source. */
class TopologiesTest {
    private static final String ROWS = "SELECT __source_system, id, v FROM t ORDER BY 1, 2";

    @TempDir
    Path folder;

    @ParameterizedTest
    @EnumSource(names = {"POSTGRESQL", "MARIADB"})
    void sourcesShareATableAndNeverTouchEachOthersRows(TestEngine engine) throws Exception {
        TestDatabase other = TestEngine.POSTGRESQL.database();
        try (Rig rig = new Rig(folder, TestEngine.POSTGRESQL.database(), engine.database())) {
            rig.services(connection("other", other) + """
                    producers:
                      first: {connection: source, tables: [t], topic: NAME.first}
                      second: {connection: other, tables: [t], topic: NAME.second, ordering: commit}
                    loaders:
                      loader: {connection: target, topics: ["NAME.*"], sources: many}
                    """);
            rig.source.execute(
                    "CREATE TABLE t (id int PRIMARY KEY, v varchar(5) NOT NULL, own int NOT NULL)",
                    "INSERT INTO t VALUES (1, 'a', 1), (2, 'a', 2)");
            other.execute(
                    "CREATE TABLE t (v varchar(9), id bigint PRIMARY KEY)",
                    "INSERT INTO t VALUES ('b', 1), ('long text', 2), ('b', 3)");
            rig.catchUp();
            assertThat(rig.target.rows(ROWS))
                    .containsExactly("other|1|b", "other|2|long text", "other|3|b", "source|1|a", "source|2|a");

            // The new column's default brings a snapshot, whose end removes only its own source's stray row.
            rig.target.execute("INSERT INTO t (__source_system, id) VALUES ('source', 9)");
            rig.source.execute("DELETE FROM t WHERE id = 1", "ALTER TABLE t ADD n int DEFAULT 5");
            rig.catchUp();
            other.execute("ALTER TABLE t RENAME v TO w");
            rig.source.execute("ALTER TABLE t DROP own");
            rig.catchUp();
            assertThat(rig.target.rows("SELECT __source_system, id, v, w, n, own FROM t ORDER BY 1, 2"))
                    .containsExactly(
                            "other|1|null|b|null|null",
                            "other|2|null|long text|null|null",
                            "other|3|null|b|null|null",
                            "source|2|a|null|5|null");

            rig.source.execute("TRUNCATE t", "INSERT INTO t VALUES (3, 'new')");
            rig.catchUp();
            assertThat(rig.target.rows(ROWS)).hasSize(4).endsWith("source|3|new");
            other.execute("TRUNCATE t");
            rig.catchUp();
            assertThat(rig.target.rows(ROWS)).containsExactly("source|3|new");

            Files.writeString(rig.file, Files.readString(rig.file).replace("sources: many", "existing-table: replace"));
            assertThat(rig.failure("loader")).contains("it was made with sources: many");
        }
    }

    @Test
    void oneSourceFeedsTwoTargetsOfWhichOneIsTheNextSource() throws Exception {
        TestDatabase beside = TestEngine.MARIADB.database();
        TestDatabase last = TestEngine.POSTGRESQL.database();
        try (Rig rig = new Rig(folder)) {
            rig.services(connection("beside", beside) + connection("last", last) + """
                    server: {port: 0}
                    producers:
                      first: {connection: source, tables: ["*"], topic: NAME.first, ordering: commit}
                      middle: {connection: target, tables: ["*"], topic: "NAME.middle.{table}"}
                    loaders:
                      to-middle: {connection: target, topics: [NAME.first]}
                      to-beside: {connection: beside, topics: [NAME.first]}
                      to-last: {connection: last, topics: ["NAME.middle.*"]}
                    """);
            rig.source.execute(
                    "CREATE TABLE t (id int PRIMARY KEY, v text)",
                    "CREATE TABLE unrelated (id int PRIMARY KEY)",
                    "INSERT INTO t VALUES (1, 'a')");
            Http http = new Http(rig.start().url().orElseThrow());
            eventually(() -> assertThat(last.rows(ROWS)).containsExactly("target|1|a"));
            rig.source.execute("INSERT INTO t VALUES (2, 'b')", "DELETE FROM t WHERE id = 1");
            eventually(() -> assertThat(last.rows(ROWS)).containsExactly("target|2|b"));
            eventually(() -> assertThat(beside.rows(ROWS)).containsExactly("source|2|b"));
            assertThat(rig.changes("middle.t").get(0).schema().columns())
                    .extracting(Column::name)
                    .containsExactly("id", "v");
            assertThat(last.rows("SELECT tablename FROM pg_tables WHERE schemaname = 'public'"))
                    .isSubsetOf("t", "unrelated", "_headwater_loads");

            eventually(() -> {
                String id = http.get("/api/v1/search?q=" + table(last))
                        .at("/results/0/id")
                        .asText();
                JsonNode lineage = http.get("/api/v1/nodes/" + id + "/lineage?direction=upstream&depth=9&column=v");
                assertThat(lineage.get("nodes").findValuesAsText("name"))
                        .contains(table(rig.source), table(rig.target), rig.name + ".first/public.t")
                        .noneMatch(name -> name.endsWith("unrelated"));
                assertThat(lineage.get("columnEdges")).hasSize(4);
            });
        }
    }

    private static String table(TestDatabase database) {
        return database.url().substring(database.url().lastIndexOf('/') + 1) + ".public.t";
    }

    private static String connection(String name, TestDatabase database) {
        return "  %s: {url: \"%s\", user: \"%s\"}\n".formatted(name, database.url(), database.user());
    }
}
