package io.headwater.testing.faults;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.net.URLConnection;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** What one of the run's servers says. */
record Api(int port) {
    private static final ObjectMapper JSON = new ObjectMapper();

    /** The graph's nodes, edges and column edges, a line each. */
    List<String> graph() throws IOException {
        JsonNode graph = get("graph?columns=true");
        Map<String, String> names = new HashMap<>();
        List<String> lines = new ArrayList<>();
        for (JsonNode node : graph.path("nodes")) {
            String name =
                    node.path("namespace").asText() + " " + node.path("name").asText();
            names.put(node.path("id").asText(), name);
            lines.add(name + " is " + node.path("id").asText());
        }
        for (String kind : List.of("edges", "columnEdges")) {
            for (JsonNode edge : graph.path(kind)) {
                lines.add(names.get(edge.path("from").asText()) + " "
                        + edge.path("fromColumn").asText() + " -> "
                        + names.get(edge.path("to").asText()) + " "
                        + edge.path("toColumn").asText());
            }
        }
        return lines.stream().sorted().toList();
    }

    /** What {@code headwater status} shows, by service. */
    Map<String, JsonNode> services() throws IOException {
        Map<String, JsonNode> services = new TreeMap<>();
        get("services")
                .path("services")
                .forEach(service -> services.put(service.path("name").asText(), service));
        return services;
    }

    private JsonNode get(String path) throws IOException {
        URLConnection connection = URI.create("http://127.0.0.1:" + port + "/api/v1/" + path)
                .toURL()
                .openConnection();
        connection.setReadTimeout(10_000);
        try (InputStream body = connection.getInputStream()) {
            return JSON.readTree(body);
        }
    }
}
