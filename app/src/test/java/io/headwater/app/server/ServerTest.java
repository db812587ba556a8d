package io.headwater.app.server;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.headwater.app.Http;
import io.headwater.app.Rig;
import java.net.InetAddress;
import java.net.Socket;
import java.net.URI;
import java.nio.file.Path;
import java.util.Base64;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ServerTest {
    @TempDir
    Path folder;

    @Test
    void withoutTokensItAnswersOnlyItsOwnPagesOnLoopback() throws Exception {
        try (Rig rig = new Rig(folder).services("server: {port: 0}")) {
            Http http = new Http(rig.start().url().orElseThrow());

            assertThat(http.send("GET", "/registry/subjects", "", "Origin", http.base())
                            .statusCode())
                    .isEqualTo(200);
            assertThat(http.send("GET", "/registry/subjects", "", "Origin", "http://other.example.test")
                            .statusCode())
                    .isEqualTo(403);
            try (Socket socket = new Socket(
                    InetAddress.getLoopbackAddress(), URI.create(http.base()).getPort())) {
                socket.getOutputStream()
                        .write("GET /registry/subjects HTTP/1.1\r\nHost: other.example.test\r\n\r\n"
                                .getBytes(US_ASCII));
                assertThat(new String(socket.getInputStream().readNBytes(12), US_ASCII))
                        .isEqualTo("HTTP/1.1 403");
            }
            assertThat(http.get("/api/v1/nothing").get("status").asInt()).isEqualTo(404);
        }
    }

    @Test
    void aTokenAllowsWhatItsRightsSay() throws Exception {
        try (Rig rig =
                new Rig(folder).services("server: {port: 0, tokens: [{token: only-reading, rights: [lineage]}]}")) {
            Http http = new Http(rig.start().url().orElseThrow());
            String basic = "Basic " + Base64.getEncoder().encodeToString("anyone:only-reading".getBytes(US_ASCII));

            assertThat(http.send("GET", "/registry/subjects", "").statusCode()).isEqualTo(401);
            assertThat(http.send("GET", "/registry/subjects", "", "Authorization", "Bearer only-readinG")
                            .statusCode())
                    .isEqualTo(401);
            assertThat(http.send("GET", "/registry/subjects", "", "Authorization", "Bearer only-reading")
                            .statusCode())
                    .isEqualTo(200);
            assertThat(http.send("GET", "/registry/subjects", "", "Authorization", basic)
                            .statusCode())
                    .isEqualTo(200);
            assertThat(http.send("POST", "/registry/subjects/s/versions", "{}", "Authorization", basic)
                            .statusCode())
                    .isEqualTo(403);
            assertThat(http.send("GET", "/health", "").statusCode()).isIn(200, 503);
        }
    }

    @Test
    void theRegistryAnswersAsConfluentsDoes() throws Exception {
        try (Rig rig = new Rig(folder).services("server: {port: 0}")) {
            Http http = new Http(rig.start().url().orElseThrow() + "/registry");
            String subject = "/subjects/" + rig.name;
            String first = schema("{\"type\": \"fixed\", \"name\": \"" + rig.name + "\", \"size\": 1}");
            String second = first.replace(": 1", ": 2");

            assertThat(http.get(subject + "/versions").get("error_code").asInt())
                    .isEqualTo(40401);
            int id = http.json("POST", subject + "/versions", first).get("id").asInt();
            assertThat(http.json("POST", subject, second).get("error_code").asInt())
                    .isEqualTo(40403);
            assertThat(http.json("POST", subject + "/versions", second)
                            .get("id")
                            .asInt())
                    .isGreaterThan(id);
            assertThat(http.json("POST", subject + "2/versions", first)
                            .get("id")
                            .asInt())
                    .isEqualTo(id);

            assertThat(http.get(subject + "/versions")).hasToString("[1,2]");
            assertThat(http.get(subject + "/versions/latest/schema").get("size").asInt())
                    .isEqualTo(2);
            assertThat(http.json("POST", subject, first).get("version").asInt()).isEqualTo(1);
            assertThat(http.get("/schemas/ids/" + id + "/subjects"))
                    .extracting(JsonNode::asText)
                    .containsExactly(rig.name, rig.name + "2");
            assertThat(http.get(subject + "/versions/3").get("error_code").asInt())
                    .isEqualTo(40402);
            assertThat(http.get("/schemas/ids/999999").get("error_code").asInt())
                    .isEqualTo(40403);
            assertThat(http.json("POST", subject + "/versions", schema("{\"type\": \"none\"}"))
                            .get("error_code")
                            .asInt())
                    .isEqualTo(42201);
            assertThat(http.send("POST", subject + "/versions", "{").statusCode())
                    .isEqualTo(400);
            assertThat(http.send("DELETE", subject, "").statusCode()).isEqualTo(422);
        }
    }

    private static String schema(String text) throws Exception {
        return new ObjectMapper().writeValueAsString(Map.of("schema", text));
    }
}
