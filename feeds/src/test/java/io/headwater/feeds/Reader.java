package io.headwater.feeds;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpResponse;
import java.net.http.WebSocket;
import java.net.http.WebSocketHandshakeException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;

/** A client of a feed, on the JDK's WebSocket. */
final class Reader implements WebSocket.Listener, AutoCloseable {
    static final HttpClient HTTP =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

    private final BlockingQueue<JsonNode> arrived = new LinkedBlockingQueue<>();
    private final List<JsonNode> records = new ArrayList<>();
    private final CompletableFuture<Integer> closed = new CompletableFuture<>();
    private final StringBuilder message = new StringBuilder();
    private final WebSocket socket;

    /** One that is not eager takes nothing from its socket until {@link #resume}. */
    Reader(String server, String feed, String begin, boolean eager) {
        URI address = URI.create("ws://" + server + Feed.PATH + "/" + feed + "?begin=" + begin);
        socket = HTTP.newWebSocketBuilder().buildAsync(address, this).join();
        if (eager) {
            resume();
        }
    }

    /** The status and the body with which the server refuses. */
    static String refusal(String server, String feed, String begin) {
        try {
            new Reader(server, feed, begin, false).close();
            throw new AssertionError("The server accepted a client of " + feed + " that begins at " + begin);
        } catch (CompletionException e) {
            HttpResponse<?> response = ((WebSocketHandshakeException) e.getCause()).getResponse();
            return response.statusCode() + " " + response.body();
        }
    }

    /** Such as {@code INSERT t 1}, {@code DDL t} or {@code COMMIT}. */
    static String brief(JsonNode record) {
        JsonNode row = record.has("after") ? record.get("after") : record.path("before");
        return String.join(
                        " ",
                        record.path("op_type").asText("SCHEMA"),
                        record.path("qual_table").asText(),
                        row.path("id").asText() + record.path("snapshot").asText())
                .strip();
    }

    void resume() {
        socket.request(Long.MAX_VALUE);
    }

    /** All records up to the one with this {@link #brief}. */
    List<JsonNode> until(String last) throws InterruptedException {
        while (records.isEmpty() || !brief(records.get(records.size() - 1)).equals(last)) {
            JsonNode record = arrived.poll(60, TimeUnit.SECONDS);
            assertThat(record)
                    .as(() -> last + " after "
                            + records.stream().map(Reader::brief).toList())
                    .isNotNull();
            records.add(record);
        }
        return List.copyOf(records);
    }

    /** Those of them that have a position. */
    List<JsonNode> changesUntil(String last) throws InterruptedException {
        return until(last).stream().filter(record -> record.has("pos")).toList();
    }

    List<String> briefsUntil(String last) throws InterruptedException {
        return changesUntil(last).stream().map(Reader::brief).toList();
    }

    /** The close code, and the error before it. */
    String end() throws InterruptedException {
        List<JsonNode> all = until("ERROR");
        return closed.join() + " " + all.get(all.size() - 1).get("message").asText();
    }

    @Override
    public void onOpen(WebSocket opened) {}

    @Override
    public CompletionStage<?> onText(WebSocket from, CharSequence part, boolean last) {
        message.append(part);
        if (last) {
            try {
                Json.MAPPER.readValue(message.toString(), ArrayNode.class).forEach(arrived::add);
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
            message.setLength(0);
        }
        return null;
    }

    @Override
    public CompletionStage<?> onClose(WebSocket from, int code, String reason) {
        closed.complete(code);
        return null;
    }

    @Override
    public void onError(WebSocket from, Throwable error) {
        closed.completeExceptionally(error);
    }

    @Override
    public void close() {
        socket.abort();
    }
}
