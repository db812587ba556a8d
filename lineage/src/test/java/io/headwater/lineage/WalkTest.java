package io.headwater.lineage;

import static io.headwater.lineage.Api.problem;
import static io.headwater.lineage.Api.rows;
import static io.headwater.lineage.TestEvent.dataset;
import static io.headwater.lineage.TestEvent.flow;
import static io.headwater.lineage.TestEvent.list;
import static io.headwater.lineage.TestEvent.run;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.headwater.lineage.fold.Intake;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class WalkTest extends InMemory {
    @Test
    void goesOneWayAsDeepAsAskedAndCountsWhatLiesBeyond() {
        api.post(
                run("j", 1).reads("a", "side").writes("b"),
                run("k", 1).reads("b").writes("c"),
                run("sibling", 1).reads("a").writes("d"));

        assertThat(api.edges(api.node("c") + "/lineage"))
                .containsExactly("k > c", "b > k", "j > b", "a > j", "side > j");
        assertThat(api.edges(api.node("b") + "/lineage?direction=downstream")).containsExactly("b > k", "k > c");
        assertThat(rows(
                        api.get(api.node("side") + "/lineage?depth=1").get("nodes"),
                        "name",
                        "moreUpstream",
                        "moreDownstream"))
                .containsExactly("side", "j 1", "b 1");
        assertThat(api.edges(api.node("k") + "/lineage?depth=0")).containsExactly("b > k", "k > c");
    }

    @Test
    void showsEveryEdgeOfACycleOnce() {
        api.post(
                run("j", 1).reads("a(x)").writes("b(x)"),
                run("k", 1).reads("b(x)").writes("a(x)"),
                run("m", 1).reads("a(x)").writes("a(x)"));

        assertThat(api.edges(api.node("a") + "/lineage"))
                .containsExactlyInAnyOrder("a > j", "j > b", "b > k", "k > a", "a > m", "m > a");
        assertThat(api.columnEdges(api.node("a") + "/lineage?column=x"))
                .containsExactlyInAnyOrder("a.x > b.x inferred", "b.x > a.x inferred", "a.x > a.x inferred");
        assertThat(rows(api.get(api.node("a") + "/impact").get("affected"), "name"))
                .containsExactly("j", "m", "b", "k");
    }

    @Test
    void capsAHubAndLeavesOutSiblings() {
        for (int i = 0; i < 5000; i++) {
            estate.add(Intake.ofEvent(run("reader-" + i, 1).reads("hub").writes("leaf-" + i).json)
                    .revision());
        }

        assertThat(api.edges(api.node("leaf-1") + "/lineage")).containsExactly("reader-1 > leaf-1", "hub > reader-1");
        JsonNode capped = api.get(api.node("hub") + "/lineage?limit=101");
        assertThat(capped.get("nodes")).hasSize(101);
        assertThat(Api.row(capped, "truncated", "nodes/0/moreDownstream")).isEqualTo("true 4950");
        assertThat(Api.row(api.get(api.node("hub") + "/lineage?fanout=3"), "truncated", "nodes/0/moreDownstream"))
                .isEqualTo("true 4997");
        assertThat(api.get(api.node("leaf-1") + "/lineage?limit=3")
                        .get("truncated")
                        .asBoolean())
                .isFalse();
    }

    @Test
    void walksAChainOfAnyLength() {
        for (int i = 0; i < 10_000; i++) {
            estate.add(Intake.ofEvent(run("step-" + i, 1).reads("t" + i + "(x)").writes("t" + (i + 1) + "(x)").json)
                    .revision());
        }

        assertThat(api.send("GET", api.node("t0") + "/impact?column=x&format=csv")
                        .body()
                        .lines())
                .hasSize(20_001);
    }

    @Test
    void passesAServiceOnlyAlongItsDeclaredPairs() {
        api.post(
                flow("producer", "one", "a", 1).reads("a").writes("topic-a"),
                flow("producer", "one", "b", 2).reads("b").writes("topic-b"),
                run("by-columns", 1)
                        .reads("c", "d", "lookup")
                        .writes("out-c")
                        .copies("c", "x")
                        .writes("out-d")
                        .copies("d", "x"),
                run("by-facet", 1)
                        .facet(
                                "lineage",
                                Map.of(
                                        "entries",
                                        List.of(Map.of(
                                                "type",
                                                "DATASET",
                                                "namespace",
                                                TestEvent.DB,
                                                "name",
                                                "out-e",
                                                "inputs",
                                                List.of(Map.of(
                                                        "type", "DATASET", "namespace", TestEvent.DB, "name", "e"))))))
                        .reads("e", "only-read")
                        .writes("out-e"));

        assertThat(api.edges(api.node("a") + "/lineage")).containsExactly("a > producer", "producer > topic-a");
        assertThat(api.edges(
                        api.node("producer") + "/lineage?via=" + api.node("b").substring("/nodes/".length())))
                .containsExactly("b > producer", "producer > topic-b");
        assertThat(api.edges(api.node("out-c") + "/lineage"))
                .containsExactly("by-columns > out-c", "c > by-columns", "lookup > by-columns");
        assertThat(api.edges(api.node("out-e") + "/lineage")).containsExactly("by-facet > out-e", "e > by-facet");
        assertThat(api.edges(api.node("only-read") + "/lineage")).containsExactly("only-read > by-facet");
    }

    @Test
    void aViewThatDeclaresItsSourcesIsLinkedToThem() {
        api.post(dataset("view(x)", 1).copies("base", "x"));

        assertThat(api.columnEdges(api.node("base") + "/lineage?column=x")).containsExactly("base.x > view.x declared");
    }

    @Test
    void showsAStreamsAppsTopologyAndItsInternalTopicsOnlyWhenAsked() {
        String topology = """
                Topologies:
                   Sub-topology: 0
                    Source: in (topics: [orders])
                      --> count
                    Processor: count (stores: [totals])
                      --> out
                      <-- in
                    Sink: out (topic: sums)
                      <-- count
                """;
        api.post(
                flow("app", "one", "sums", 1).reads("kafka://k:9092 orders").writes("kafka://k:9092 sums"),
                list("app", "one", 2, "sums")
                        .facet(
                                "headwater_topology",
                                Map.of("description", topology, "internalTopics", List.of("app-totals-changelog")))
                        .reads("kafka://k:9092 orders"));

        assertThat(api.edges(api.node("orders") + "/lineage")).containsExactly("orders > app", "app > sums");
        assertThat(api.edges(api.node("orders") + "/lineage?internal=true")).endsWith("app > app-totals-changelog");
        assertThat(api.search("totals")).isEmpty();
        assertThat(rows(api.get(api.node("app")).at("/topology/steps"), "name", "kind", "topics", "stores", "next"))
                .containsExactly(
                        "in source [orders] [] [count]", "count processor [] [totals] [out]", "out sink [sums] [] []");
    }

    @Test
    void namesWhatIsWrongWithAQuestion() {
        api.post(run("j", 1).reads("a(amount, id)"));
        String a = api.node("a");

        assertThat(problem(api.send("GET", "/nodes/nothing"))).startsWith("404 There is no node with the id nothing");
        assertThat(problem(api.send("GET", a + "/lineage?direction=up")))
                .isEqualTo("400 The parameter direction must be one of both, upstream, downstream.");
        assertThat(problem(api.send("GET", a + "/lineage?depth=-1")))
                .isEqualTo("400 The parameter depth must be a whole number from 0 up.");
        assertThat(problem(api.send("GET", a + "/lineage?limit=many"))).startsWith("400 The parameter limit");
        assertThat(problem(api.send("GET", a + "/lineage?at=yesterday")))
                .startsWith("400 The parameter at must be a time");
        assertThat(problem(api.send("GET", a + "/impact?column=amuont")))
                .isEqualTo("404 a has no column amuont. The nearest are amount, id.");
        assertThat(problem(api.send("GET", a + "/impact?type=int")))
                .startsWith("400 The parameter type needs a column");
        assertThat(problem(api.send("GET", api.node("j") + "/lineage?column=id")))
                .startsWith("400 j is a service");
    }
}
