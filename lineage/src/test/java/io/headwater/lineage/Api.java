package io.headwater.lineage;

import static io.headwater.lineage.TestEvent.JSON;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.headwater.lineage.rest.Problems;
import io.javalin.Javalin;
import io.javalin.config.JavalinConfig;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.net.URLEncoder;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublishers;
import java.net.http.HttpResponse;
import java.net.http.HttpResponse.BodyHandlers;
import java.nio.charset.StandardCharsets;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A server on a free port, and its client. Every reply is held against the OpenAPI document that it serves. */
final class Api implements AutoCloseable {
    private static final HttpClient HTTP =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
    private static OpenApi document;

    private final Javalin server;

    Api(Consumer<JavalinConfig> routes) {
        server = Javalin.create(config -> {
                    Problems.install(config);
                    routes.accept(config);
                })
                .start("127.0.0.1", 0);
    }

    String url() {
        return "http://127.0.0.1:" + server.port();
    }

    HttpResponse<String> send(String method, String path, byte[] body, String... headers) {
        if (document == null) {
            document = new OpenApi(
                    parse(exchange("GET", "/openapi.json", new byte[0]).body()));
        }
        HttpResponse<String> response = exchange(method, path, body, headers);
        document.check(method, path, response);
        return response;
    }

    HttpResponse<String> send(String method, String path) {
        return send(method, path, new byte[0]);
    }

    String text(String path) {
        HttpResponse<String> response = send("GET", path);
        assertThat(response.statusCode()).as(response.body()).isEqualTo(200);
        return response.body();
    }

    JsonNode get(String path) {
        return parse(text(path));
    }

    void post(TestEvent... events) {
        for (TestEvent event : events) {
            HttpResponse<String> response = send("POST", "/lineage", event.bytes());
            assertThat(response.statusCode()).as(response.body()).isEqualTo(201);
        }
    }

    /** The status and the detail of a problem document. */
    static String problem(HttpResponse<String> response) {
        return response.statusCode() + " "
                + parse(response.body()).path("detail").asText();
    }

    JsonNode search(String query) {
        return get("/search?q=" + URLEncoder.encode(query, StandardCharsets.UTF_8))
                .get("results");
    }

    /** The path of the node with this name. */
    String node(String name) {
        JsonNode first = search(name).path(0);
        assertThat(first.path("name").asText()).isEqualTo(name);
        return "/nodes/" + first.get("id").asText();
    }

    /** Edges as {@code "a > job"}. */
    List<String> edges(String path) {
        JsonNode graph = get(path);
        Map<String, String> names = names(graph);
        return graph.get("edges")
                .valueStream()
                .map(edge -> (names.get(edge.get("from").asText()) + " > "
                                + names.get(edge.get("to").asText()) + " " + row(edge, "change"))
                        .strip())
                .toList();
    }

    /** Column edges as {@code "a.x > b.y declared upper(x)"}. */
    List<String> columnEdges(String path) {
        JsonNode graph = get(path);
        Map<String, String> names = names(graph);
        return graph.get("columnEdges")
                .valueStream()
                .map(edge -> names.get(edge.get("from").asText()) + "."
                        + edge.get("fromColumn").asText() + " > "
                        + names.get(edge.get("to").asText()) + "." + row(edge, "toColumn", "certainty", "expression"))
                .toList();
    }

    /** Of each item, the values that are present at these paths. */
    static List<String> rows(JsonNode items, String... paths) {
        return items.valueStream().map(item -> row(item, paths)).toList();
    }

    static String row(JsonNode item, String... paths) {
        return Stream.of(paths)
                .map(path -> item.at("/" + path))
                .filter(value -> !value.isMissingNode())
                .map(value -> value.isArray() ? value.toString().replace("\"", "") : value.asText())
                .collect(Collectors.joining(" "));
    }

    static JsonNode parse(String json) {
        try {
            return JSON.readTree(json);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    @Override
    public void close() {
        server.stop();
    }

    private static Map<String, String> names(JsonNode graph) {
        Map<String, String> names = new HashMap<>();
        graph.get("nodes")
                .forEach(node -> assertThat(names.put(
                                node.get("id").asText(), node.get("name").asText()))
                        .isNull());
        return names;
    }

    private HttpResponse<String> exchange(String method, String path, byte[] body, String... headers) {
        HttpRequest.Builder request = HttpRequest.newBuilder(URI.create(url() + "/api/v1" + path))
                .method(method, BodyPublishers.ofByteArray(body));
        return HTTP.sendAsync(
                        (headers.length == 0 ? request : request.headers(headers)).build(), BodyHandlers.ofString())
                .join();
    }
}
