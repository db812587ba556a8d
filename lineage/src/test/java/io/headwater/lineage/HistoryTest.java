package io.headwater.lineage;

import static io.headwater.lineage.Api.rows;
import static io.headwater.lineage.TestEvent.flow;
import static io.headwater.lineage.TestEvent.run;
import static io.headwater.lineage.TestEvent.time;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import org.junit.jupiter.api.Test;

class HistoryTest extends InMemory {
    @Test
    void theNewestRunThatNamesAnyDatasetDecidesEvenIfOlderEventsComeLate() {
        api.post(
                run("j", 20).reads("z").writes("b"),
                run("j", 30),
                run("j", 10).reads("a").writes("b"),
                run("j", 40).of("j@10").type("COMPLETE").reads("a").writes("b"));

        assertThat(api.edges("/graph")).containsExactly("z > j", "j > b");
        assertThat(api.edges("/graph?at=" + time(19))).containsExactly("a > j", "j > b");
        assertThat(api.edges("/graph?at=" + time(9))).isEmpty();
        assertThat(api.edges(api.node("b") + "/lineage?since=" + time(10)))
                .containsExactly("j > b", "z > j added", "a > j removed");
    }

    @Test
    void theEventsOfOneRunAddUp() {
        api.post(
                run("connector", 1).of("r").reads("table"),
                run("connector", 2).of("r").type("RUNNING").writes("topic"),
                run("connector", 3).of("r").type("FAIL"));

        assertThat(api.edges(api.node("table") + "/lineage")).containsExactly("table > connector", "connector > topic");
        assertThat(rows(api.get("/overview").get("attention"), "service/name", "reason"))
                .containsExactly("connector failed");
    }

    @Test
    void aRetiredNodeLeavesThePresentAndStaysInThePast() {
        api.post(
                run("j", 1).reads("a").writes("b"), run("k", 2 * NOW).reads("b").writes("c"));
        String k = api.node("k");
        String a = api.node("a");

        assertThat(api.send("DELETE", k).statusCode()).isEqualTo(204);
        assertThat(api.send("DELETE", a).statusCode()).isEqualTo(204);

        assertThat(api.edges(api.node("b") + "/lineage")).containsExactly("j > b");
        assertThat(api.search("k")).isEmpty();
        assertThat(api.get("/search?q=k&at=" + time(2 * NOW)).get("results")).hasSize(1);
        assertThat(api.get(k).has("retiredAt")).isTrue();
        assertThat(api.edges(k + "/lineage?depth=0&at=" + time(2 * NOW))).containsExactly("b > k", "k > c");
        assertThat(api.edges(a + "/lineage?at=" + time(5))).containsExactly("a > j", "j > b");
        assertThat(rows(
                        api.get("/changes?from=" + time(5) + "&to=" + time(NOW + 1))
                                .get("edges"),
                        "change",
                        "from/name",
                        "to/name"))
                .containsExactly("removed a j");

        api.post(run("k", 3 * NOW).reads("a"));
        assertThat(api.edges(a + "/lineage")).containsExactly("a > j", "j > b", "a > k");
    }

    @Test
    void listsWhatChangedBetweenTwoTimes() {
        api.post(
                run("j", 10).reads("a").writes("b(id int, old)"),
                run("j", 15).reads("a").writes("b(id int, old)"),
                run("j", 20).reads("z").writes("b(id bigint, new)"),
                flow("loader", "etl1", "b", 25).reads("b"),
                run("j", 40).reads("y"));

        JsonNode changes = api.get("/changes?from=" + time(10) + "&to=" + time(30));
        assertThat(rows(changes.get("edges"), "change", "from/name", "to/name"))
                .containsExactly("added b loader", "removed a j", "added z j");
        assertThat(rows(changes.get("schemas"), "dataset/name", "version", "time"))
                .containsExactly("b 2 " + time(20));
        assertThat(rows(changes.at("/schemas/0/differences"), "change", "column", "before", "after"))
                .containsExactly("retyped id int bigint", "added new text", "removed old text");
        assertThat(rows(changes.get("deployments"), "change", "service/name", "host", "version"))
                .containsExactly("started loader etl1 1.0");
        assertThat(api.get("/changes?limit=1").get("truncated").asBoolean()).isTrue();
        assertThat(rows(api.get(api.node("b") + "?at=" + time(12)).get("columns"), "name"))
                .containsExactly("id", "old");
    }

    @Test
    void jobsThatSeeADatasetDifferentlyMakeNoNewVersions() {
        for (int hour = 0; hour < 3; hour++) {
            api.post(
                    run("writer", 10 * hour).writes("t(id bigint, name)"),
                    run("reader", 10 * hour + 1).reads("t(id long)"));
        }

        assertThat(rows(
                        api.get(api.node("t") + "/schemas").get("versions"),
                        "version",
                        "columns/0/type",
                        "columns/1/name"))
                .containsExactly("1 bigint name");
    }

    @Test
    void aReaderThatIsBehindDoesNotTurnATopicsSchemaBack() {
        api.post(
                flow("producer", "p", "t", 1).writes("kafka://k t(id, old)"),
                flow("producer", "p", "t", 2).writes("kafka://k t(id)"),
                flow("loader", "l", "t", 3).reads("kafka://k t(id, old)"));

        assertThat(rows(api.get(api.node("t")).get("columns"), "name")).containsExactly("id");
    }

    @Test
    void aColumnThatKeepsItsIdIsRenamed() {
        TestEvent before = TestEvent.dataset("t(amount int, old)", 1);
        TestEvent after = TestEvent.dataset("t(gross bigint, new)", 2);
        before.json.withObject("/dataset/facets/schema/fields/0").put("columnId", "1");
        before.json.withObject("/dataset/facets/schema/fields/1").put("columnId", "2");
        after.json.withObject("/dataset/facets/schema/fields/0").put("columnId", "1");
        after.json.withObject("/dataset/facets/schema/fields/1").put("columnId", "3");
        api.post(before, after);

        assertThat(rows(
                        api.get(api.node("t") + "/schemas").at("/versions/1/differences"),
                        "change",
                        "column",
                        "before",
                        "after"))
                .containsExactly(
                        "renamed gross amount gross", "retyped gross int bigint", "added new text", "removed old text");
    }
}
