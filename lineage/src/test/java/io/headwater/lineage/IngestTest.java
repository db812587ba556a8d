package io.headwater.lineage;

import static io.headwater.lineage.Api.problem;
import static io.headwater.lineage.Api.rows;
import static io.headwater.lineage.TestEvent.run;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.core.JsonPointer;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class IngestTest extends InMemory {
    private static byte[] gzip(byte[] plain) throws IOException {
        ByteArrayOutputStream packed = new ByteArrayOutputStream();
        try (GZIPOutputStream out = new GZIPOutputStream(packed)) {
            out.write(plain);
        }
        return packed.toByteArray();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            /eventTime                             | null       | eventTime is missing
            /eventTime                             | "tomorrow" | eventTime must be a time such as
            /eventType                             | "BEGIN"    | eventType must be one of [START, RUNNING
            /producer                              | null       | producer is missing
            /job                                   | null       | job is missing
            /job                                   | "j"        | job must be an object
            /job/name                              | ""         | job.name is empty
            /run/runId                             | 7          | run.runId must be a string
            /inputs                                | {}         | inputs must be an array
            /inputs                                | [null]     | inputs[0].namespace is missing
            /outputs/0/facets/schema/fields/0/name | null       | outputs[0].facets.schema.fields[0].name is missing
            /run/facets | {"headwater_declaration": {"formatVersion": 2}} | run.facets.headwater_declaration.formatVersion is newer
            """)
    void namesTheFieldThatIsWrong(String path, String value, String problem) {
        TestEvent event = run("j", 1).writes("t(id)");
        JsonPointer pointer = JsonPointer.compile(path);
        ((ObjectNode) event.json.at(pointer.head())).set(pointer.last().getMatchingProperty(), Api.parse(value));

        assertThat(problem(api.send("POST", "/lineage", event.bytes()))).startsWith("400 " + problem);
        assertThat(api.search("")).isEmpty();
    }

    @Test
    void refusesWhatIsNoEventWithoutQuotingIt() throws IOException {
        assertThat(problem(api.send("POST", "/lineage", "{\"a\": CANARY}".getBytes(UTF_8))))
                .startsWith("400 The text is not JSON at line 1")
                .doesNotContain("CANARY");
        assertThat(problem(api.send("POST", "/lineage"))).isEqualTo("400 The event must be a JSON object.");
        assertThat(problem(api.send("POST", "/lineage", "[".repeat(5000).getBytes(UTF_8))))
                .startsWith("400 The JSON is nested deeper");
        assertThat(problem(api.send("POST", "/lineage", run("j", 1).bytes(), "Content-Encoding", "gzip")))
                .startsWith("400 The body is cut short, or");
        assertThat(problem(api.send("POST", "/lineage", gzip(new byte[17 << 20]), "Content-Encoding", "gzip")))
                .startsWith("413 The body is larger than 16 MiB");
        assertThat(problem(api.send("POST", "/lineage/batch", "[".getBytes(UTF_8))))
                .startsWith("400 The text is not JSON");
    }

    @Test
    void takesABatchWholeOrNotAtAll() throws IOException {
        String good = run("j", 1).reads("a").json + "," + run("k", 1).reads("b").json;

        assertThat(problem(api.send("POST", "/lineage/batch", ("[" + good + ",{}]").getBytes(UTF_8))))
                .startsWith("400 Event [2]: eventTime is missing");
        assertThat(api.edges("/graph")).isEmpty();
        assertThat(api.send(
                                "POST",
                                "/lineage/batch",
                                gzip(("\uFEFF[" + good + "]\r\n").getBytes(UTF_8)),
                                "Content-Encoding",
                                "gzip")
                        .body())
                .contains("\"successful\":2");
        assertThat(api.edges("/graph")).containsExactly("a > j", "b > k");
    }

    @Test
    void listsNestedFieldsByTheirPaths() {
        api.post(run("j", 1)
                .writes("t")
                .facet(
                        "schema",
                        Map.of(
                                "fields",
                                List.of(Map.of(
                                        "name",
                                        "after",
                                        "type",
                                        "STRUCT",
                                        "fields",
                                        List.of(Map.of("name", "id", "type", "INT32")))))));

        assertThat(rows(api.get(api.node("t")).get("columns"), "name", "type"))
                .containsExactly("after STRUCT", "after.id INT32");
    }

    @Test
    void aTimeWithoutAnOffsetIsInUtc() {
        TestEvent event = run("j", 1);
        event.json.put("eventTime", "2021-03-04T05:06:07.123456789");
        api.post(event);

        assertThat(api.get(api.node("j")).get("updatedAt").asText()).isEqualTo("2021-03-04T05:06:07.123456Z");
    }
}
