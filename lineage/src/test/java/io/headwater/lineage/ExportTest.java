package io.headwater.lineage;

import static io.headwater.lineage.TestEvent.dataset;
import static io.headwater.lineage.TestEvent.run;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.core.type.TypeReference;
import io.openlineage.client.OpenLineage;
import io.openlineage.client.OpenLineageClientUtils;
import java.util.List;
import org.junit.jupiter.api.Test;

class ExportTest extends InMemory {
    @Test
    void namesStayTextInEveryFormat() {
        api.post(run("=cmd|\"<b>\\", 1).reads("a").writes("kafka://k b"));
        String walk = api.node("a") + "/lineage?format=";

        assertThat(api.text(walk + "mermaid")).isEqualTo("""
                flowchart LR
                  n0[("a")]
                  n1(["=cmd#124;#34;#60;b#62;#92;"])
                  n2[["b"]]
                  n0 --> n1
                  n1 --> n2
                """);
        assertThat(api.text(walk + "dot")).contains("n1 [label=\"=cmd|\\\"<b>\\\\\", shape=ellipse];", "n0 -> n1;");
        assertThat(api.text(walk + "csv").lines())
                .contains("table,postgres://db:5432,a,service,test,\"'=cmd|\"\"<b>\\\"");
    }

    @Test
    void aColumnsPathIsDrawnColumnByColumn() {
        api.post(
                run("j", 1).reads("a(x)").writes("b(y)").computes("y", "x + 1", "a", "x"),
                run("k", 1).reads("b").writes("c(y)"));
        String walk = api.node("a") + "/lineage?column=x&format=";

        assertThat(api.text(walk + "mermaid"))
                .contains("n0[(\"a.x\")]", "n0 -->|\"j: x + 1\"| n1", "n1 -.->|\"k\"| n2");
        assertThat(api.text(walk + "csv").lines())
                .contains("postgres://db:5432,a,x,j,postgres://db:5432,b,y,declared,x + 1");
    }

    @Test
    void theOpenLineageExportGivesTheSameGraphOnAnotherServer() {
        api.post(
                run("j", 1)
                        .owner("ops")
                        .reads("a(x int key, f)")
                        .tag("pii", "x")
                        .reads("other(x)")
                        .writes("b(y)")
                        .computes("y", "x + 1", "a", "x")
                        .filters("f > 0", "a", "f")
                        .writes("c(x)")
                        .copies("other", "x"),
                run("k", 2).reads("b").writes("d(y)"),
                dataset("alone(z)", 3));
        List<String> questions = List.of(api.node("a") + "/lineage", api.node("other") + "/lineage", "/graph");
        List<List<String>> edges = questions.stream().map(api::edges).toList();
        List<String> columnEdges = api.columnEdges("/graph?columns=true");
        List<String> events = api.text("/graph?format=openlineage").lines().toList();

        empty();
        events.forEach(event -> assertThat(
                        api.send("POST", "/lineage", event.getBytes(UTF_8)).statusCode())
                .isEqualTo(201));

        assertThat(questions.stream().map(api::edges)).isEqualTo(edges);
        assertThat(api.columnEdges("/graph?columns=true"))
                .isEqualTo(columnEdges)
                .hasSize(4);
        assertThat(Api.row(api.get(api.node("d")), "columns/0/tags")).isEqualTo("[pii]");
        assertThat(Api.row(api.get(api.node("alone")), "columns/0/name")).isEqualTo("z");
        OpenLineage.JobEvent official = OpenLineageClientUtils.fromJson(events.get(0), new TypeReference<>() {});
        assertThat(official.getJob()
                        .getFacets()
                        .getOwnership()
                        .getOwners()
                        .get(0)
                        .getName())
                .isEqualTo("ops");
        assertThat(official.getOutputs()
                        .get(0)
                        .getFacets()
                        .getColumnLineage()
                        .getFields()
                        .getAdditionalProperties())
                .containsOnlyKeys("y");
    }
}
