package io.headwater.benchmarks.feeds;

import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.WebSocket;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import org.jspecify.annotations.Nullable;

/** A client of a feed that counts changes up to a goal, and keeps some of their positions. */
final class Counter implements WebSocket.Listener {
    static final int CHANGES_A_POSITION = 1000;

    private static final HttpClient HTTP = HttpClient.newHttpClient();
    private static final String POSITION = ",\"pos\":\"";

    final CompletableFuture<Void> done = new CompletableFuture<>();
    final List<String> positions = new ArrayList<>();
    private final StringBuilder message = new StringBuilder();
    private final long goal;
    private final WebSocket socket;
    private long count;

    /** It reads nothing before {@link #start}. */
    Counter(String url, String begin, long goal) {
        this.goal = goal;
        this.socket = HTTP.newWebSocketBuilder()
                .buildAsync(URI.create(url + "?begin=" + begin), this)
                .join();
    }

    Counter start() {
        socket.request(Long.MAX_VALUE);
        return this;
    }

    void leave() {
        socket.abort();
    }

    @Override
    public void onOpen(WebSocket opened) {}

    @Override
    public @Nullable CompletionStage<?> onText(WebSocket from, CharSequence part, boolean last) {
        message.append(part.toString());
        if (last) {
            String text = message.toString();
            message.setLength(0);
            for (int at = text.indexOf(POSITION); at >= 0; at = text.indexOf(POSITION, at + 1)) {
                if (count++ % CHANGES_A_POSITION == 0) {
                    positions.add(text.substring(at + POSITION.length(), text.indexOf('"', at + POSITION.length())));
                }
            }
            if (count >= goal) {
                done.complete(null);
                from.abort();
            }
        }
        return null;
    }

    @Override
    public @Nullable CompletionStage<?> onClose(WebSocket from, int code, String reason) {
        done.completeExceptionally(new IllegalStateException("The server closed with " + code + ": " + reason));
        return null;
    }

    @Override
    public void onError(WebSocket from, Throwable error) {
        done.completeExceptionally(error);
    }
}
