package io.headwater.benchmarks;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.HttpURLConnection;
import java.net.URI;
import java.net.URLEncoder;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;

/**
 * A server's REST API, over connections that are kept alive. {@link HttpURLConnection} works on the calling thread, so
 * it adds far less to a reply of a millisecond than the JDK's newer client does.
 */
public record Api(String address) {
    public static final ObjectMapper JSON = new ObjectMapper();

    private static final int CLIENTS = 4;
    private static final int PATIENCE_MILLIS = 120_000;

    public static String encode(String text) {
        return URLEncoder.encode(text, StandardCharsets.UTF_8);
    }

    public byte[] get(String path) throws IOException {
        return reply(open(path));
    }

    public JsonNode json(String path) throws IOException {
        return JSON.readTree(get(path));
    }

    public boolean answers(String path) {
        try {
            get(path);
            return true;
        } catch (IOException e) {
            return false;
        }
    }

    public void post(String path, String json) throws IOException {
        HttpURLConnection connection = open(path);
        connection.setRequestProperty("Content-Type", "application/json");
        connection.setDoOutput(true);
        try (OutputStream body = connection.getOutputStream()) {
            body.write(json.getBytes(StandardCharsets.UTF_8));
        }
        reply(connection);
    }

    /** Posts each body in a request of its own, from four clients that take them in order. */
    public void postAll(String path, List<String> bodies) throws InterruptedException, ExecutionException {
        List<Callable<Object>> posts = new ArrayList<>();
        for (String body : bodies) {
            posts.add(() -> {
                post(path, body);
                return body;
            });
        }
        ExecutorService clients = Executors.newFixedThreadPool(CLIENTS);
        try {
            for (Future<Object> post : clients.invokeAll(posts)) {
                post.get();
            }
        } finally {
            clients.shutdownNow();
        }
    }

    private HttpURLConnection open(String path) throws IOException {
        HttpURLConnection connection =
                (HttpURLConnection) URI.create(address + path).toURL().openConnection();
        connection.setRequestProperty("Accept", "application/json");
        connection.setReadTimeout(PATIENCE_MILLIS);
        return connection;
    }

    private static byte[] reply(HttpURLConnection connection) throws IOException {
        int status = connection.getResponseCode();
        try (InputStream body = status < 400 ? connection.getInputStream() : connection.getErrorStream()) {
            byte[] bytes = body == null ? new byte[0] : body.readAllBytes();
            if (status >= 300) {
                throw new IOException(
                        connection.getURL() + " answered " + status + ": " + new String(bytes, StandardCharsets.UTF_8));
            }
            return bytes;
        }
    }
}
