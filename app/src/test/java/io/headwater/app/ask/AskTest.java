package io.headwater.app.ask;

import static io.headwater.testing.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import io.headwater.app.Printed;
import io.headwater.lineage.LineageService;
import io.headwater.lineage.TopicSchemas;
import io.headwater.lineage.rest.Problems;
import io.headwater.metadata.Column;
import io.headwater.metadata.ColumnEdge;
import io.headwater.metadata.Dataset;
import io.headwater.metadata.Flow;
import io.headwater.metadata.MetadataPublisher;
import io.headwater.metadata.ServiceReport;
import io.headwater.metadata.ServiceState;
import io.headwater.testing.Ports;
import io.headwater.testing.TestKafka;
import io.javalin.Javalin;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class AskTest {
    private static TestKafka kafka;
    private static LineageService lineage;
    private static Javalin server;
    private static MetadataPublisher publisher;

    @BeforeAll
    static void start(@TempDir Path state) {
        kafka = new TestKafka(Map.of());
        lineage = new LineageService(kafka.settings(), state, Map.of(), TopicSchemas.NONE);
        lineage.start();
        server = Javalin.create(config -> {
                    Problems.install(config);
                    lineage.addRoutes(config);
                })
                .start("127.0.0.1", 0);
        Map<String, Object> settings = kafka.settings();
        settings.put("headwater.host", "etl1");
        publisher = new MetadataPublisher(settings);
        List<Column> columns = List.of(Column.of("amount", "numeric(10,2)"), Column.of("note", "varchar(20)"));
        Dataset topic = publisher.topic("erp.public.sales").withColumns(columns);
        Dataset clean = publisher.topic("clean").withColumns(Column.of("gross", "numeric"), columns.get(1));
        declare(
                "erp-producer",
                "producer",
                Flow.copy(
                        "f",
                        Dataset.table("postgres", "db1", 5432, "erp.public.sales")
                                .withColumns(columns),
                        topic));
        declare(
                "sales-rules",
                "rules",
                Flow.of(
                        "f",
                        List.of(topic),
                        clean,
                        List.of(
                                ColumnEdge.computed(topic, "amount", "gross", "amount * 1.19"),
                                ColumnEdge.copied(topic, "note", "note"))));
        declare(
                "fraud\u001b[2J",
                "client",
                Flow.opaque("f", List.of(clean), Dataset.table("mysql", "db2", 3306, "risk.sales")));
        eventually(() -> assertThat(ask("lineage", "risk.sales").out()).contains("erp-producer"));
    }

    @AfterAll
    static void stop() {
        publisher.close();
        server.stop();
        lineage.close();
        kafka.close();
    }

    private static void declare(String name, String kind, Flow flow) {
        ServiceReport report = publisher.service("shop", name, kind);
        report.owners("data-team");
        report.declare(flow);
        report.complete();
        report.state(ServiceState.RUNNING);
    }

    private static Printed ask(String... arguments) {
        Printed printed = Printed.by(
                Stream.concat(Stream.of(arguments), Stream.of("--server", "127.0.0.1:" + server.port() + "/"))
                        .toArray(String[]::new));
        return new Printed(
                printed.code(), printed.out().replace("kafka://" + kafka.bootstrapServers(), "kafka"), printed.err());
    }

    @Test
    void statusListsEachServiceAndKeepsControlCharactersOut() {
        eventually(() -> assertThat(ask("status").out())
                .containsPattern("erp-producer +shop +producer +running +0.0 +etl1")
                .doesNotContain("\u001b"));
        assertThat(ask("status", "--json").out()).startsWith("{\"services\":[{");
    }

    @Test
    void lineageDrawsATreeEachWay() {
        assertThat(ask("lineage", "CLEAN").out()).isEqualToNormalizingNewlines("""
                topic clean in kafka

                upstream:
                  <- service sales-rules in shop
                    <- topic erp.public.sales in kafka
                      <- service erp-producer in shop
                        <- table erp.public.sales in postgres://db1:5432

                downstream:
                  -> service fraud [2J in shop
                    -> table risk.sales in mysql://db2:3306
                """);
        assertThat(ask("lineage", "clean", "--column", "gross").out())
                .containsPattern("erp.public.sales.amount +sales-rules +clean.gross +declared +amount \\* 1.19");
        Printed cut = ask("lineage", "clean", "--format", "mermaid", "--limit", "2");
        assertThat(cut.out()).startsWith("flowchart LR");
        assertThat(cut.err()).contains("Raise --limit");
    }

    @Test
    void impactFailsOnlyOnABreakUnlessStrict() {
        Printed breaking = ask("impact", "erp.public.sales", "--column", "amount", "--drop");
        assertThat(breaking.code()).isEqualTo(1);
        assertThat(breaking.out())
                .containsPattern(
                        "breaks +service +sales-rules +declared +2 +data-team +It uses amount in amount \\* 1.19")
                .contains("Services: 2 would break, 1 would adapt, 0 may be affected.");
        assertThat(breaking.err()).startsWith("Taking the table erp.public.sales");

        assertThat(ask("impact", "erp.public.sales", "--column", "note", "--type", "text")
                        .code())
                .isZero();
        assertThat(ask("impact", "erp.public.sales", "--column", "note", "--type", "text", "--strict")
                        .code())
                .isEqualTo(1);
        assertThat(ask("impact", "db1", "--csv").out()).contains("table,mysql://db2:3306,risk.sales,,declared,3");
    }

    @Test
    void aQuestionThatCannotBeAnsweredIsBadUsage() {
        assertThat(List.of(
                        ask("impact", "sales"),
                        ask("impact", "clea"),
                        ask("impact", "clean", "--column", "gros", "--drop"),
                        ask("impact", "clean", "--column", "", "--drop"),
                        Printed.by("status", "--server", "ftp://u:CANARY@x")))
                .allMatch(result -> result.code() == 2 && result.out().isEmpty())
                .extracting(result -> result.err().lines().findFirst().orElseThrow())
                .containsExactly(
                        "Several are named sales. Choose one by its whole name, --kind, --namespace or its id:",
                        "Nothing is named clea. These come closest:",
                        "clean has no column gros. The nearest are gross, note.",
                        "Give a column with --column, and then either --drop or --type with a type.",
                        "--server must be a URL such as http://localhost:8080.");
    }

    @Test
    void aServerThatIsNotThereGivesOneLine() {
        int port = Ports.next();
        Printed result = Printed.by("status", "--server", "http://u:CANARY@127.0.0.1:" + port);

        assertThat(result.code()).isEqualTo(1);
        assertThat(result.err().lines())
                .singleElement()
                .asString()
                .startsWith("Cannot reach a server at http://127.0.0.1:" + port)
                .doesNotContain("CANARY");
    }
}
