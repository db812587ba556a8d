package io.headwater.app.rules;

import static io.headwater.app.rules.Shop.sale;
import static io.headwater.schematypes.ChangeType.INSERT;
import static org.assertj.core.api.Assertions.assertThat;

import io.headwater.app.pipeline.PipelineFile;
import io.headwater.app.run.Runner;
import io.headwater.rules.RowStep;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.apache.kafka.clients.admin.Admin;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class TryCommandTest {
    private static final String STEPS = """
            - set: {gross: amount * 1.19}
            - check: not negative
              that: amount >= 0
            - rename: {cust: customer}
            """;

    @TempDir
    private Path folder;

    private Shop shop;

    @BeforeEach
    void open() {
        shop = new Shop(folder);
    }

    @AfterEach
    void close() {
        shop.close();
    }

    @Test
    void showsRecentRecordsBesideWhatBecomesOfThemAndWritesNothing() throws Exception {
        shop.steps(STEPS);
        shop.write("in", sale(INSERT, 1, 5, 7), sale(INSERT, 2, 10, 7), sale(INSERT, 3, -1, 7));

        assertThat(shop.command("try", "cleanser", "--limit", "2").out()).isEqualTo("""
                Record 1, insert: passed, to @out, quality 100
                  COLUMN            INPUT  OUTPUT   TYPE
                  id                2      2
                  amount            10.00  10.00
                  cust -> customer  7      7
                  gross                    11.9000  DECIMAL(13,4)
                  PASS  not negative

                Record 2, insert: quarantined, to @out.rejected, quality 0
                  COLUMN            INPUT
                  id                3
                  amount            -1.00
                  cust -> customer  7
                  FAIL  not negative: amount >= 0 is false

                2 records, 1 passed, 1 quarantined. Nothing was written.
                """.replace("@", shop.topic("")));
        try (Admin admin = shop.kafka.admin()) {
            assertThat(admin.listTopics().names().get())
                    .filteredOn(topic -> topic.contains(shop.name))
                    .containsExactly(shop.topic("in"));
        }
    }

    @Test
    void takesASampleAsWindowsSavesItBeforeTheTopicExists() throws IOException {
        shop.steps(STEPS);
        Path sample = Files.writeString(folder.resolve("rows.jsonl"), "\uFEFF{\"amount\": 0.10, \"cust\": 1}\r\n\r\n");

        assertThat(shop.command("try", "cleanser", "--sample", sample.toString(), "--json")
                        .out())
                .contains("\"output\":{\"amount\":\"0.10\",\"customer\":\"1\",\"gross\":\"0.1190\"}");
    }

    @Test
    void aMistakeNamesItsFileLinePositionAndTheNearestName() throws IOException {
        shop.write("in", sale(INSERT, 1, 5, 7));
        shop.steps("- filter: id > 0 and amont > 0");
        var column = shop.command("try", "cleanser");
        assertThat(column.code()).isEqualTo(2);
        assertThat(column.err())
                .startsWith(shop.file + ":8: ")
                .contains("position 12", "no column amont. Did you mean amount?");

        shop.steps("- set: {a: uper(x)}\n- fliter: a\n- route: {b: a}\n- drop: a");
        assertThat(shop.command("try", "cleanser").err().lines())
                .satisfiesExactly(
                        line -> assertThat(line).contains(":8: ", "position 1", "Did you mean upper?"),
                        line -> assertThat(line).contains(":9: ", "Did you mean filter?"),
                        line -> assertThat(line).contains(":11: ", "route must be the last step"));

        shop.steps(STEPS);
        Path sample = Files.writeString(folder.resolve("rows.jsonl"), "{\"id\": 1}\n{\"amount\": 1.005}");
        assertThat(shop.command("try", "cleanser", "--sample", sample.toString())
                        .err())
                .contains("rows.jsonl:2: amount: the value does not fit DECIMAL(10,2)");
    }

    @Test
    void anExpressionIsShownWithoutWhatItsVariablesHold() throws IOException {
        shop.write("in", sale(INSERT, 1, 5, 7));
        shop.steps("- set: {token: \"md5(cust || '${PATH}')\"}");

        assertThat(shop.command("try", "cleanser", "--json").out())
                .contains("md5(cust || '${PATH}')")
                .doesNotContain(System.getenv("PATH"));
    }

    @Test
    void runsAUsersClass() throws IOException {
        shop.write("in", sale(INSERT, 1, 5, 7), sale(INSERT, 2, 5, 0));
        shop.steps("- {java: " + Share.class.getName() + ", reads: cust, sets: {share: smallint}}");

        assertThat(shop.command("try", "cleanser").out())
                .containsPattern("share +14 +SMALLINT")
                .contains("it threw java.lang.ArithmeticException at ");
    }

    public static final class Share implements RowStep {
        @Override
        public void apply(Row row) {
            row.set("share", 100 / (Long) row.get("cust"));
        }
    }

    @Test
    void theWorkbenchNeedsTheRightToSeeDataAndKeepsTheServersSecrets() throws Exception {
        shop.write("in", sale(INSERT, 1, 5, 7));
        shop.steps(
                STEPS
                        + "- mask: {customer: {hash: hush-hush}}\n- {check: c, any: [id > 0, {check: d, all: [id > 1]}], else: warn}");
        String reader = "reader-0123456789abcdef";
        String engineer = "engineer-0123456789abcdef";
        Files.writeString(
                shop.file,
                Files.readString(shop.file) + "server: {port: 0, tokens: [{token: " + reader
                        + ", rights: [lineage]}, {token: " + engineer + ", rights: [data]}]}");
        try (Runner runner = new Runner()) {
            runner.start(PipelineFile.read(shop.file), "server"::equals, null);
            String url = runner.url().orElseThrow() + Workbench.PATH;
            String steps = Workbench.JSON
                    .readTree(call(url, engineer, null).body())
                    .at("/services/0/steps")
                    .asText();
            assertThat(steps).contains("${MASK_SECRET}").doesNotContain("hush");

            assertThat(call(url + "/try", reader, steps).statusCode()).isEqualTo(403);
            assertThat(call(url + "/try", engineer, steps).body())
                    .contains("\"gross\":\"5.9500\"", "\"fate\":\"passed\"");
            assertThat(call(url + "/try", engineer, "- set: {a: \"'${PATH}'\"}\n- java: " + Share.class.getName())
                            .body())
                    .contains("\"line\":1", "no variable PATH", "\"line\":2", "runs no java step");
        }
    }

    private HttpResponse<String> call(String url, String token, String steps) throws IOException, InterruptedException {
        HttpRequest.Builder request =
                HttpRequest.newBuilder(URI.create(url)).header("Authorization", "Bearer " + token);
        if (steps != null) {
            request.POST(HttpRequest.BodyPublishers.ofString(
                    Workbench.JSON.writeValueAsString(Map.of("topic", shop.topic("in"), "steps", steps))));
        }
        return HttpClient.newHttpClient().send(request.build(), HttpResponse.BodyHandlers.ofString());
    }
}
