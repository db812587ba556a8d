package io.headwater.feeds;

import io.headwater.runtime.Faults;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.kafka.clients.admin.TopicDescription;
import org.eclipse.jetty.util.Callback;
import org.eclipse.jetty.websocket.core.CloseStatus;
import org.eclipse.jetty.websocket.core.CoreSession;
import org.eclipse.jetty.websocket.core.Frame;
import org.eclipse.jetty.websocket.core.OpCode;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * One socket. It takes turns on the server's few threads, and makes its next frame only when the last has been written, so
 * a client that reads slowly holds one frame and no thread.
 */
final class Client {
    static final int FEED_DELETED = 4404;
    static final int RECORDS_GONE = 4410;

    private static final Logger LOG = LoggerFactory.getLogger(Client.class);
    private static final Duration IDLE = Duration.ofMinutes(10);
    private static final Duration TIME_TO_CLOSE = Duration.ofSeconds(30);
    private static final int LONGEST_INCOMING = 4 << 10;
    private static final int FRAMES_A_TURN = 16;

    private final ServedFeed feed;
    private final CoreSession socket;
    private final Executor threads;
    private final Lanes lanes;
    private final Messages out;
    private final Records records;

    /** Above 0 while a turn is waiting, running or writing, which keeps turns apart. */
    private final AtomicInteger signals = new AtomicInteger();

    private volatile boolean closed;
    private volatile boolean dismissed;
    private byte @Nullable [] greeting;
    private @Nullable Map<String, TopicDescription> followed;
    private @Nullable CloseStatus ending;

    Client(ServedFeed feed, Start start, byte[] greeting, CoreSession socket, Logs logs, Executor threads) {
        this.feed = feed;
        this.socket = socket;
        this.threads = threads;
        this.greeting = greeting;
        this.lanes = new Lanes(logs, start, this::wake);
        this.out = new Messages(feed.feed());
        this.records = new Records(feed.feed(), logs, lanes, out, feed.report());
        socket.setIdleTimeout(IDLE);
        socket.setMaxTextMessageSize(LONGEST_INCOMING);
        socket.setMaxBinaryMessageSize(LONGEST_INCOMING);
    }

    /** Says that there may be something to do. It never blocks. */
    void wake() {
        if (signals.getAndIncrement() == 0) {
            threads.execute(this::turn);
        }
    }

    /** Keeps a quiet socket open through proxies, and finds a peer that has vanished. */
    void ping() {
        if (signals.get() == 0) {
            socket.sendFrame(new Frame(OpCode.PING), Callback.NOOP, false);
        }
    }

    /** Ends the socket after the frame that is being written, since the server stops. */
    void dismiss() {
        dismissed = true;
        wake();
    }

    void closed() {
        closed = true;
        wake();
    }

    private void turn() {
        for (int i = 0; i < FRAMES_A_TURN; i++) {
            int seen = signals.get();
            if (closed || ending != null) {
                finish();
                return;
            }
            boolean more = fill();
            Frame frame = out.take();
            if (frame != null && !send(frame)) {
                return;
            }
            if (!more && signals.addAndGet(-seen) == 0) {
                return;
            }
        }
        threads.execute(this::turn);
    }

    private boolean fill() {
        try {
            if (greeting != null) {
                records.add(Kind.STREAM_METADATA, greeting);
                greeting = null;
            }
            if (dismissed) {
                end(CloseStatus.SHUTDOWN, "The server is stopping. Connect again with the last pos.");
                return true;
            }
            if (feed.isDeleted()) {
                end(FEED_DELETED, "The feed " + feed.feed().name() + " was deleted.");
                return true;
            }
            follow();
            return records.fill();
        } catch (Gone e) {
            end(RECORDS_GONE, Faults.describe(e));
        } catch (RuntimeException e) {
            boolean passing = Faults.passing(e);
            String message = Faults.describe(e) + (passing ? " Connect again with the last pos." : "");
            if (!closed) {
                LOG.warn("Closing a client of {}: {}", feed.feed().name(), message, Faults.foreseen(e) ? null : e);
            }
            end(passing ? CloseStatus.TRY_AGAIN_LATER : CloseStatus.SERVER_ERROR, message);
        }
        return true;
    }

    @SuppressWarnings("ReferenceEquality") // The feed replaces the map when its topics change.
    private void follow() {
        if (followed == null) {
            lanes.begin();
        }
        Map<String, TopicDescription> topics = feed.topics();
        if (topics != followed) {
            lanes.follow(topics);
            followed = topics;
        }
    }

    /** A close frame has room for only the start of the message. */
    private void end(int code, String message) {
        ending = new CloseStatus(code, message);
        if (!out.isWithinRecord()) {
            records.add(Kind.ERROR, Json.bytes(Json.record(Kind.ERROR).put("message", message)));
        }
    }

    /** False if the turn has to wait; it then goes on by itself. */
    private boolean send(Frame frame) {
        CompletableFuture<Void> written = new CompletableFuture<>();
        socket.sendFrame(frame, Callback.from(written), false);
        if (written.isDone() && !written.isCompletedExceptionally()) {
            return true;
        }
        var unused = written.whenComplete((done, failure) -> {
            if (failure != null) {
                closed = true;
                socket.abort();
            }
            threads.execute(this::turn);
        });
        return false;
    }

    /** It leaves the signals standing, so no turn follows. */
    private void finish() {
        lanes.close();
        if (ending != null) {
            socket.setIdleTimeout(TIME_TO_CLOSE);
            socket.close(ending.getCode(), ending.getReason(), Callback.NOOP);
        }
    }
}
