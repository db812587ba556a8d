package io.headwater.benchmarks.pipeline;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The calls of Apicurio Registry's API that its Avro converter makes, answered from memory. The converter caches each
 * answer, so the registry has no part in a row's time, and this one takes no processor from the worker.
 */
final class ApicurioRegistry implements AutoCloseable {
    private static final String API = "/apis/registry/v2";
    private static final Pattern BY_ID = Pattern.compile(API + "/ids/globalIds/(\\d+)(/references)?/?");

    private final List<String> schemas = new ArrayList<>();
    private final HttpServer server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);

    ApicurioRegistry() throws IOException {
        server.createContext(API, this::answer);
        server.start();
    }

    String url() {
        return "http://127.0.0.1:" + server.getAddress().getPort() + API;
    }

    @Override
    public void close() {
        server.stop(0);
    }

    private void answer(HttpExchange exchange) throws IOException {
        try (exchange) {
            String path = exchange.getRequestURI().getPath();
            Matcher byId = BY_ID.matcher(path);
            if (exchange.getRequestMethod().equals("POST")) {
                reply(exchange, 200, register(exchange));
            } else if (byId.matches()) {
                reply(exchange, 200, byId.group(2) == null ? schemas.get(Integer.parseInt(byId.group(1)) - 1) : "[]");
            } else {
                reply(exchange, 404, "{\"error_code\": 404, \"message\": \"Not served: " + path + "\"}");
            }
        }
    }

    private String register(HttpExchange exchange) throws IOException {
        String schema = new String(exchange.getRequestBody().readAllBytes(), StandardCharsets.UTF_8);
        if (!schemas.contains(schema)) {
            schemas.add(schema);
        }
        int id = schemas.indexOf(schema) + 1;
        return "{\"id\": \"" + exchange.getRequestHeaders().getFirst("X-Registry-ArtifactId")
                + "\", \"type\": \"AVRO\", \"version\": \"1\", \"globalId\": " + id + ", \"contentId\": " + id + "}";
    }

    private static void reply(HttpExchange exchange, int status, String json) throws IOException {
        byte[] body = json.getBytes(StandardCharsets.UTF_8);
        exchange.getResponseHeaders().set("Content-Type", "application/json");
        exchange.sendResponseHeaders(status, body.length);
        exchange.getResponseBody().write(body);
    }
}
