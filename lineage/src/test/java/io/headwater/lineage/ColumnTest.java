package io.headwater.lineage;

import static io.headwater.lineage.Api.rows;
import static io.headwater.lineage.TestEvent.dataset;
import static io.headwater.lineage.TestEvent.flow;
import static io.headwater.lineage.TestEvent.run;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.List;
import org.junit.jupiter.api.Test;

class ColumnTest extends InMemory {
    private static final String SALES = "(id int key, amount numeric(10,2), email, status, note varchar(20))";
    private static final String CLEAN = "(id int key, gross numeric(12,4), email, note varchar(20))";

    /** Table sales, topic raw, a rule service, topic clean, table dwh. */
    private void pipeline(String loaderMode) {
        api.post(
                flow("producer", "etl1", "sales", 1)
                        .kind("producer")
                        .reads("sales" + SALES)
                        .tag("pii", "email")
                        .tag("pii", "note")
                        .tag("pii", "status")
                        .writes("raw" + SALES)
                        .copies("sales", "id", "amount", "email", "status", "note"),
                flow("rules", "etl2", "raw", 2)
                        .reads("raw" + SALES)
                        .writes("clean" + CLEAN)
                        .copies("raw", "id", "note")
                        .computes("gross", "amount * 1.19", "raw", "amount")
                        .computes("email", "hash(email)", "raw", "email")
                        .filters("status <> 'draft'", "raw", "status"),
                flow("loader", "etl2", "clean", 3)
                        .kind("loader")
                        .property("mode", loaderMode)
                        .reads("clean" + CLEAN)
                        .writes("dwh" + CLEAN)
                        .owner("finance")
                        .copies("clean", "id", "gross", "email", "note"));
    }

    private List<String> verdicts(String dataset, String query) {
        return rows(api.get(api.node(dataset) + "/impact?" + query).get("affected"), "name", "column", "verdict");
    }

    @Test
    void followsAColumnFromSourceToTargetWithItsExpressions() {
        pipeline("mirror");

        assertThat(api.columnEdges(api.node("dwh") + "/lineage?column=GROSS"))
                .containsExactly(
                        "clean.gross > dwh.gross declared",
                        "raw.amount > clean.gross declared amount * 1.19",
                        "sales.amount > raw.amount declared");
        assertThat(api.columnEdges(api.node("sales") + "/lineage?column=amount&depth=1"))
                .containsExactly("sales.amount > raw.amount declared");
        assertThat(api.columnEdges(api.node("raw") + "/lineage?column=status&direction=downstream"))
                .isEmpty();
        assertThat(api.columnEdges(api.node("clean") + "/lineage?column=id&direction=upstream&filters=true"))
                .contains("raw.status > clean.* declared status <> 'draft'", "sales.status > raw.status declared");
    }

    @Test
    void infersByNameThroughUnseenCodeAndAdmitsWhatItCannotKnow() {
        api.post(
                run("app", 1).reads("in(id, price)").writes("out(ID, total)"),
                run("next", 1).reads("out").writes("blind"));

        assertThat(api.columnEdges(api.node("in") + "/lineage?column=id&depth=1"))
                .containsExactly("in.id > out.ID inferred", "in.id > out.total unknown");
        assertThat(api.columnEdges(api.node("in") + "/lineage?column=price"))
                .containsExactly("in.price > out.total unknown", "out.total > blind.* unknown");
        assertThat(api.columnEdges(api.node("out") + "/lineage?column=total&direction=upstream"))
                .containsExactly("in.* > out.total unknown");
        assertThat(api.columnEdges("/graph?columns=true"))
                .containsExactly("in.id > out.ID inferred", "in.* > out.total unknown", "out.* > blind.* unknown");
        assertThat(verdicts("in", "column=price&drop"))
                .containsExactly("app unknown", "out total unknown", "next unknown", "blind unknown");
    }

    @Test
    void tagsFlowWithValuesAndStopAtAMask() {
        pipeline("mirror");
        api.post(run("report", 4).reads("dwh").writes("sheet(note, other)"));

        assertThat(rows(api.get(api.node("dwh")).get("columns"), "name", "tags", "inheritedTags"))
                .containsExactly("id []", "gross []", "email []", "note [pii] [pii]");
        assertThat(rows(api.get(api.node("sheet")).get("columns"), "name", "tags"))
                .containsExactly("note [pii]", "other []");
        assertThat(rows(api.search("PII"), "name", "matchedOn"))
                .containsExactly("sales tag", "raw tag", "clean tag", "dwh tag", "sheet tag");
    }

    @Test
    void aTagFromADatasetEventSurvivesTheServicesOwnDeclarations() {
        api.post(dataset("sales", 0).tag("money", "amount"));
        pipeline("mirror");

        assertThat(api.get(api.node("dwh")).at("/columns/1/tags").toString()).isEqualTo("[\"money\"]");
    }

    @Test
    void listsAllThatAColumnFeedsWithOwners() {
        pipeline("mirror");

        assertThat(rows(
                        api.get(api.node("sales") + "/impact?column=amount").get("affected"),
                        "name",
                        "column",
                        "certainty",
                        "distance",
                        "owners"))
                .containsExactly(
                        "producer declared 1 []",
                        "raw amount declared 1 []",
                        "rules declared 2 []",
                        "clean gross declared 2 []",
                        "loader declared 3 []",
                        "dwh gross declared 3 [finance]");
        assertThat(rows(api.get(api.node("rules") + "/impact").get("affected"), "name", "distance"))
                .containsExactly("clean 0", "loader 1", "dwh 1");
        assertThat(rows(api.get("/hosts/ETL2/impact").get("affected"), "name"))
                .containsExactly("loader", "rules", "clean", "dwh");
    }

    @Test
    void droppingAColumnThatIsOnlyPassedOnBreaksNothing() {
        pipeline("mirror");

        assertThat(verdicts("sales", "column=note&drop=true"))
                .containsExactly(
                        "producer adapts",
                        "raw note adapts",
                        "rules adapts",
                        "clean note adapts",
                        "loader adapts",
                        "dwh note adapts");
    }

    @Test
    void droppingAColumnBreaksWhatNamesItAndAllThatThisFeeds() {
        pipeline("mirror");

        JsonNode impact = api.get(api.node("sales") + "/impact?column=amount&drop=true");
        assertThat(impact.get("verdict").asText()).isEqualTo("breaks");
        assertThat(rows(impact.get("affected"), "name", "verdict", "reason"))
                .contains(
                        "producer adapts It goes on without the column",
                        "rules breaks It uses amount in amount * 1.19",
                        "dwh breaks It is no longer fed by rules");
        assertThat(verdicts("raw", "column=status&drop"))
                .containsExactly("rules breaks", "clean breaks", "loader breaks", "dwh breaks");
        assertThat(verdicts("sales", "column=id&drop")).startsWith("producer breaks");
        assertThat(verdicts("clean", "drop")).containsExactly("loader breaks", "dwh breaks");
    }

    @Test
    void aDropStopsAtALoaderThatKeepsTheColumn() {
        pipeline("mirror");
        api.post(run("report", 4).reads("dwh").writes("sheet(note)").copies("dwh", "note"));
        assertThat(verdicts("clean", "column=note&drop")).endsWith("report breaks", "sheet note breaks");

        api.post(flow("loader", "etl2", "clean", 5)
                .kind("loader")
                .property("on-drop-column", "keep")
                .reads("clean" + CLEAN)
                .writes("dwh" + CLEAN)
                .copies("clean", "note"));
        assertThat(verdicts("clean", "column=note&drop")).endsWith("report adapts", "sheet note adapts");
    }

    @Test
    void whatIsComputedFromAWidenedColumnIsNotCalledSafeForOutsiders() {
        pipeline("mirror");
        api.post(run("report", 4).reads("dwh").writes("sheet(gross)").copies("dwh", "gross"));

        assertThat(verdicts("sales", "column=amount&type=numeric(20,4)"))
                .endsWith("dwh gross adapts", "report unknown", "sheet gross unknown");
    }

    @Test
    void aRenameNeedsItsColumnButNotItsType() {
        api.post(flow("rules", "h", "f", 1)
                .reads("in(cust int)")
                .writes("out(customer int)")
                .filters("rename other, CUST", "in", "cust"));

        assertThat(verdicts("in", "column=cust&type=text")).startsWith("rules adapts");
        assertThat(verdicts("in", "column=cust&drop")).startsWith("rules breaks");
    }

    @Test
    void judgesANewTypeByWhatWidens() {
        pipeline("audit");

        assertThat(verdicts("sales", "column=note&type=VARCHAR(200)"))
                .allMatch(row -> row.endsWith("adapts"))
                .hasSize(6);
        assertThat(verdicts("sales", "column=note&type=integer"))
                .endsWith("clean note adapts", "loader adapts", "dwh note adapts");
        assertThat(verdicts("sales", "column=id&type=uuid")).contains("loader breaks");
        assertThat(verdicts("sales", "column=note&type=geometry")).endsWith("loader unknown", "dwh note unknown");
        assertThat(verdicts("sales", "column=amount&type=text")).contains("raw amount adapts", "rules breaks");
        assertThat(verdicts("sales", "column=amount&type=numeric(12,2)")).allMatch(row -> row.endsWith("adapts"));
    }
}
