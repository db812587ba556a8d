package io.headwater.feeds;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.javalin.config.JavalinConfig;
import io.javalin.http.BadRequestResponse;
import io.javalin.http.Context;
import io.javalin.http.ServiceUnavailableResponse;
import io.javalin.websocket.WsContext;
import java.io.IOException;
import java.io.InputStream;
import java.lang.management.ManagementFactory;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;
import org.apache.kafka.clients.admin.Admin;
import org.eclipse.jetty.websocket.common.WebSocketSession;
import org.eclipse.jetty.websocket.core.CloseStatus;
import org.eclipse.jetty.websocket.core.CoreSession;
import org.eclipse.jetty.websocket.core.server.WebSocketServerComponents;

/** Admits clients. All that can be refused is refused before the upgrade, with a status and a problem document. */
final class Sockets {
    private static final String PATH = Feed.PATH + "/{name}";
    private static final String ADMISSION = Admission.class.getName();
    private static final Duration TIME_TO_LEAVE = Duration.ofSeconds(2);

    private final Catalog catalog;
    private final Admin admin;
    private final Logs logs;
    private final Executor threads;
    private final int maxClients;
    private final Map<String, Seat> seats = new ConcurrentHashMap<>();

    private record Admission(ServedFeed feed, Start start, byte[] greeting) {}

    private record Seat(ServedFeed feed, Client client) {}

    Sockets(Catalog catalog, Admin admin, Logs logs, Executor threads, int maxClients) {
        this.catalog = catalog;
        this.admin = admin;
        this.logs = logs;
        this.threads = threads;
        this.maxClients = maxClients;
    }

    void register(JavalinConfig config) {
        // Clients offer compression unasked. It would cost each socket more time and memory than all the rest.
        config.jetty.modifyServletContextHandler(handler -> config.jetty.modifyWebSocketServletFactory(
                factory -> WebSocketServerComponents.getWebSocketComponents(handler)
                        .getExtensionRegistry()
                        .unregister("permessage-deflate")));
        config.events.serverStopping(this::dismissAll);
        config.routes.wsBeforeUpgrade(PATH, FeedRoutes.refusing(this::admit));
        config.requestLogger.ws(socket -> socket.onUpgrade((request, millis) -> explain(request)));
        config.routes.ws(PATH, socket -> {
            socket.onConnect(this::connect);
            socket.onClose(this::leave);
            socket.onError(this::leave);
        });
    }

    void ping() {
        seats.values().forEach(seat -> seat.client.ping());
    }

    /** Javalin sends the status of a refused upgrade, but not its body. Its logger is the one step that follows a refusal. */
    private static void explain(Context request) throws IOException {
        InputStream problem = request.resultInputStream();
        if (problem != null) {
            problem.transferTo(request.res().getOutputStream());
        }
    }

    private void admit(Context request) {
        if (seats.size() >= maxClients) {
            request.header("Retry-After", "5");
            throw new ServiceUnavailableResponse(full());
        }
        ServedFeed feed = catalog.require(request.pathParam("name"));
        Map<String, List<String>> query = request.queryParamMap();
        List<String> begins = query.entrySet().stream()
                .filter(parameter -> parameter.getKey().equalsIgnoreCase("begin"))
                .flatMap(parameter -> parameter.getValue().stream())
                .toList();
        // A mistyped parameter would otherwise replay the whole feed.
        if (begins.size() > 1 || query.keySet().stream().anyMatch(name -> !name.equalsIgnoreCase("begin"))) {
            throw new BadRequestResponse("A feed takes one parameter, begin, and that once.");
        }
        Start start = Start.of(begins.isEmpty() ? "earliest" : begins.get(0).strip(), feed.findTopics(), admin);
        request.attribute(ADMISSION, new Admission(feed, start, greeting(feed, request)));
    }

    private synchronized void connect(WsContext socket) {
        if (seats.size() >= maxClients) {
            socket.closeSession(CloseStatus.TRY_AGAIN_LATER, full());
            return;
        }
        Admission admission = Objects.requireNonNull(socket.attribute(ADMISSION));
        CoreSession session = ((WebSocketSession) socket.session).getCoreSession();
        Client client = new Client(admission.feed, admission.start, admission.greeting, session, logs, threads);
        seats.put(socket.sessionId(), new Seat(admission.feed, client));
        admission.feed.clients.add(client);
        admission.feed.report().connected();
        client.wake();
    }

    private synchronized void leave(WsContext socket) {
        Seat seat = seats.remove(socket.sessionId());
        if (seat != null) {
            seat.feed.clients.remove(seat.client);
            seat.client.closed();
            notifyAll();
        }
    }

    /** Jetty closes its connections before its sockets, which clients would take for a broken line. */
    private synchronized void dismissAll() throws InterruptedException {
        seats.values().forEach(seat -> seat.client.dismiss());
        long end = System.nanoTime() + TIME_TO_LEAVE.toNanos();
        while (!seats.isEmpty() && end - System.nanoTime() > 0) {
            TimeUnit.NANOSECONDS.timedWait(this, end - System.nanoTime());
        }
    }

    private String full() {
        return "This server has " + maxClients
                + " clients of feeds, which is its limit. Try later, or use another server.";
    }

    private static byte[] greeting(ServedFeed feed, Context request) {
        ObjectNode record = Json.record(Kind.STREAM_METADATA);
        record.putObject("producer").put("name", "Headwater").put("version", AsyncApi.RELEASE);
        record.putObject("database").put("name", feed.engines()).put("version", "");
        record.putObject("machine")
                .put("node", ManagementFactory.getRuntimeMXBean().getName().replaceFirst(".*@", ""));
        record.putObject("source").put("uri", FeedRoutes.socketUrl(request, feed.feed()));
        return Json.bytes(record);
    }
}
