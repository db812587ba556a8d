package io.headwater.lineage;

import static io.headwater.lineage.Api.rows;
import static io.headwater.lineage.TestEvent.run;
import static org.assertj.core.api.Assertions.assertThat;

import io.headwater.lineage.fold.Intake;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.Test;

class SearchTest extends InMemory {
    @Test
    void ranksWholeNamesThenPartsThenOtherWords() {
        api.post(run("job", 1)
                .owner("Sales team")
                .reads("wholesales", "orders(sales)", "old_sales_2", "sales_eu", "erp.public.sales", "SALES", "sales"));

        assertThat(rows(api.search(" sales "), "name", "matchedOn"))
                .containsExactly(
                        "sales name",
                        "SALES name",
                        "erp.public.sales name",
                        "sales_eu name",
                        "old_sales_2 name",
                        "orders column",
                        "wholesales name",
                        "job owner");
    }

    @Test
    void forgetsAColumnThatWasDropped() {
        api.post(run("job", 1).writes("t(Größe)"));
        assertThat(rows(api.search("GRÖß"), "name", "matched")).containsExactly("t Größe");

        api.post(run("job", 2).writes("t(size)"));
        assertThat(api.search("größe")).isEmpty();
    }

    @Test
    void findsOneKindBehindManyBetterMatchesOfAnother() {
        for (int i = 0; i < 300; i++) {
            estate.add(Intake.ofEvent(run("a rather long x", 1).of("r").reads("x" + i).json)
                    .revision());
        }

        assertThat(rows(api.get("/search?q=x&kind=service&limit=1").get("results"), "name"))
                .containsExactly("a rather long x");
        assertThat(rows(api.get("/search?limit=2").get("results"), "name")).containsExactly("x0", "x1");
    }

    @Test
    void aColumnThatEveryDatasetHasGivesTheFirstByNameOfAnyKind() {
        for (int i = 19_000; i > 10_000; i--) {
            estate.add(
                    Intake.ofEvent(TestEvent.dataset("t" + i + "(id)", 1).json).revision());
        }
        api.post(TestEvent.dataset("kafka://k z(id)", 1));

        assertThat(rows(api.get("/search?q=id&limit=2").get("results"), "name")).containsExactly("t10001", "t10002");
        assertThat(rows(api.get("/search?q=id&kind=topic").get("results"), "name"))
                .containsExactly("z");
    }

    @Test
    void theOverviewListsEachPipelineUpstreamFirst() {
        api.post(
                run("a-last", 1).reads("kafka://k y").writes("z"),
                run("b-first", 1).reads("s3://b x").writes("kafka://k y"));

        assertThat(api.get("/overview").get("counts").toString())
                .isEqualTo("{\"services\":2,\"tables\":1,\"topics\":1,\"datasets\":1,\"hosts\":0}");
        assertThat(rows(api.get("/overview").at("/pipelines/0/services"), "name"))
                .containsExactly("b-first", "a-last");
        assertThat(api.edges("/graph?pipeline=test")).hasSize(4);
    }

    @Test
    void findsADatasetByTheKindThatALaterEventGivesIt() {
        api.post(run("job", 1).writes("s3://b files(size)"));
        assertThat(api.get("/search?q=size&kind=table").get("results")).isEmpty();

        api.post(run("job", 2).writes("s3://b files").facet("headwater_source", Map.of("kind", "table")));
        for (String word : List.of("size", "files")) {
            assertThat(rows(api.get("/search?kind=table&q=" + word).get("results"), "name"))
                    .containsExactly("files");
        }
    }

    @Test
    void anOverviewThatIsAskedAfterEachEventIsThatOfAnEstateReadAtOnce() {
        Random random = new Random(7);
        List<TestEvent> events = new ArrayList<>();
        for (int second = 1; second <= 60; second++) {
            TestEvent event = run("job" + random.nextInt(6), second)
                    .type(random.nextInt(3) == 0 ? "FAIL" : "COMPLETE")
                    .reads("t" + random.nextInt(12))
                    .writes((random.nextBoolean() ? "kafka://k t" : "t") + random.nextInt(12) + "(c" + second + ")");
            switch (random.nextInt(6)) {
                case 0 -> event.facet("lifecycleStateChange", Map.of("lifecycleStateChange", "DROP"));
                case 1 ->
                    event.facet(
                            "symlinks",
                            Map.of(
                                    "identifiers",
                                    List.of(Map.of(
                                            "namespace",
                                            TestEvent.DB,
                                            "name",
                                            "t" + random.nextInt(12),
                                            "type",
                                            "TABLE"))));
                default -> {}
            }
            events.add(event);
            api.post(event);
            api.text("/overview");
        }
        String stepwise = api.text("/overview");

        empty();
        events.forEach(api::post);
        assertThat(api.text("/overview")).isEqualTo(stepwise).contains("failed", "differences");
    }
}
