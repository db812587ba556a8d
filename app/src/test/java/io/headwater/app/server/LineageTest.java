package io.headwater.app.server;

import static io.headwater.testing.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.headwater.app.Command;
import io.headwater.app.Http;
import io.headwater.app.Rig;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class LineageTest {
    @TempDir
    Path folder;

    @Test
    void aKilledServerComesBackWithAllThatItAcknowledged() throws Exception {
        Files.writeString(
                folder.resolve("server.yaml"), "server: {port: 0}\nembedded-kafka: {port: 0, data-dir: data}\n");
        List<JsonNode> answers;
        try (Command killed = new Command(folder, "run", "server.yaml")) {
            Http http = ready(killed);
            for (int minute = 10; minute < 30; minute++) {
                String event = """
                        {"eventTime": "2020-01-01T00:N:00Z", "producer": "urn:test",
                         "job": {"namespace": "night", "name": "report"},
                         "inputs": [{"namespace": "s3://lake", "name": "part-N"}],
                         "outputs": [{"namespace": "s3://lake", "name": "totals",
                                      "facets": {"schema": {"fields": [{"name": "column-N"}]}}}]}
                        """.replace("N", String.valueOf(minute));
                assertThat(http.send("POST", "/api/v1/lineage", event).statusCode())
                        .isEqualTo(201);
            }
            answers = answers(http);
        }
        assertThat(answers.get(0).findValuesAsText("name")).containsOnly("part-29", "report", "totals");
        assertThat(answers.get(1).findValuesAsText("name")).containsOnly("part-15", "report", "totals");
        assertThat(answers.get(2).get("schemas")).hasSize(19);

        try (Command again = new Command(folder, "run", "server.yaml")) {
            assertThat(answers(ready(again))).isEqualTo(answers);
        }
    }

    @Test
    void aRenamedColumnIsRenamedInTheHistoryOfTableTopicAndTarget() throws Exception {
        try (Rig rig = new Rig(folder)) {
            Files.writeString(rig.file, Files.readString(rig.file) + "server: {port: 0}\n");
            rig.source.execute(
                    "CREATE TABLE renamed (id int PRIMARY KEY, amount int)", "INSERT INTO renamed VALUES (1, 1)");
            Http http = new Http(rig.start().url().orElseThrow());
            rig.awaitMirrored("renamed");
            String pipeline = "/api/v1/graph?pipeline=" + rig.name;
            eventually(() -> assertThat(http.get(pipeline).get("edges")).hasSize(4));

            rig.source.execute("ALTER TABLE renamed RENAME amount TO gross", "INSERT INTO renamed VALUES (2, 2)");
            for (JsonNode node : http.get(pipeline).get("nodes")) {
                String schemas = "/api/v1/nodes/" + node.get("id").asText() + "/schemas";
                if (node.has("columnCount")) {
                    eventually(
                            () -> assertThat(http.get(schemas).at("/versions/1/differences"))
                                    .hasToString(
                                            "[{\"change\":\"renamed\",\"column\":\"gross\",\"before\":\"amount\",\"after\":\"gross\"}]"));
                }
            }
        }
    }

    private static Http ready(Command server) {
        Http http = new Http(server.url());
        eventually(
                () -> assertThat(http.send("GET", "/health", "").statusCode()).isEqualTo(200));
        return http;
    }

    private static List<JsonNode> answers(Http http) throws IOException, InterruptedException {
        List<JsonNode> answers = new ArrayList<>();
        for (String question : List.of("graph?columns=true", "graph?at=2020-01-01T00:15:30Z", "changes")) {
            answers.add(http.get("/api/v1/" + question));
        }
        return answers;
    }
}
