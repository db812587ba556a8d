package io.headwater.lineage;

import static io.headwater.lineage.Api.rows;
import static io.headwater.lineage.TestEvent.run;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class IdentityTest extends InMemory {
    private static final String SOURCE = "headwater_source";

    @Test
    void aClusterIsOneByItsIdWhicheverBrokerNamedIt() {
        api.post(
                run("writer", 1).writes("kafka://b1:9092 t").facet(SOURCE, Map.of("clusterId", "one")),
                run("outsider", 2).reads("kafka://B2 t"));
        String learnedEarly = "/nodes/"
                + api.get(api.node("outsider") + "/lineage").at("/nodes/1/id").asText();
        api.post(
                run("reader", 3).reads("kafka://b2:9092 t").facet(SOURCE, Map.of("clusterId", "one")),
                run("elsewhere", 4).reads("kafka://b3:9092 t").facet(SOURCE, Map.of("clusterId", "two")));

        assertThat(api.edges(api.node("writer") + "/lineage"))
                .containsExactly("writer > t", "t > outsider", "t > reader");
        assertThat(api.get(learnedEarly).get("namespace").asText()).isEqualTo("kafka://b1:9092");
    }

    @Test
    void twoMachinesThatBothSayLocalhostAreTwo() {
        api.post(
                run("on-a", 1).writes("postgres://localhost:5432 t").facet(SOURCE, Map.of("machine", "a")),
                run("somewhere", 2).reads("postgres://127.0.0.1 t"));
        assertThat(api.edges(api.node("on-a") + "/lineage")).containsExactly("on-a > t", "t > somewhere");

        api.post(run("on-b", 3).reads("postgres://localhost:5432 t").facet(SOURCE, Map.of("machine", "b")));
        assertThat(api.edges(api.node("on-a") + "/lineage")).containsExactly("on-a > t");
        assertThat(rows(api.get("/landscape").get("systems"), "namespace"))
                .contains("postgres://localhost:5432 (a)", "postgres://localhost:5432 (b)");
    }

    @Test
    void anAliasJoinsTwoAddressesButLetterCaseKeepsTablesApart() {
        emptyWith(Map.of("postgres://alias.example.test", "postgres://db.example.test:5432"));
        api.post(
                run("writer", 2).writes("jdbc:postgresql://db.example.test/shop public.t"),
                run("reader", 1).reads("jdbc:postgresql://alias.example.test:5432/shop?ssl=true public.t"),
                run("other", 3).reads("postgres://db.example.test:5432 shop.public.T"));

        assertThat(api.edges(api.node("writer") + "/lineage"))
                .containsExactly("writer > shop.public.t", "shop.public.t > reader");
        assertThat(rows(api.search("shop.public.T"), "namespace", "name"))
                .containsExactly(
                        "postgres://db.example.test:5432 shop.public.T",
                        "postgres://db.example.test:5432 shop.public.t");
    }

    @Test
    void aSymlinkJoinsAFolderAndItsTable() {
        api.post(
                run("reader", 2).reads("hive://meta db.sales"),
                run("writer", 1)
                        .writes("s3://lake /sales")
                        .facet(
                                "symlinks",
                                Map.of(
                                        "identifiers",
                                        List.of(Map.of("namespace", "hive://meta", "name", "db.sales")))));

        assertThat(api.edges(api.node("writer") + "/lineage")).containsExactly("writer > /sales", "/sales > reader");
        assertThat(rows(api.search("db.sales"), "name", "matched")).containsExactly("/sales db.sales");
        assertThat(rows(api.get(api.node("/sales")).get("aliases"), "namespace", "name"))
                .containsExactly("hive://meta db.sales");
    }
}
