package io.headwater.app.server;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.headwater.app.Http;
import io.headwater.lineage.rest.Problems;
import io.javalin.Javalin;
import io.javalin.http.HandlerType;
import io.javalin.http.TooManyRequestsResponse;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpResponse;
import java.net.http.WebSocket;
import java.net.http.WebSocketHandshakeException;
import java.time.Instant;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletionException;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** The guard, in front of routes that do nothing. */
class AccessTest {
    private static final String FEED = "/services/v2/stream/sales";
    private static final List<Token> TOKENS = Stream.of(Right.values())
            .map(right -> new Token("only-" + right.word(), Set.of(right)))
            .toList();

    /** Method, path, and the tokens that are let in. */
    private static final List<String[]> ROUTES =
            """
            GET /api/v1/nodes/{id} lineage
            GET /api/v1/nodes/{id}/trace data
            DELETE /api/v1/nodes/{id} admin
            POST /api/v1/services/{id}/pause admin
            POST /api/v1/lineage emit,admin
            POST /api/v1/rules/try data
            POST /registry/subjects/{subject} lineage
            POST /registry/subjects/{subject}/versions emit,admin
            GET /services/v2/stream data
            GET /services/v2/stream/{name} data
            POST /services/v2/stream/{name} admin
            GET /metrics lineage
            GET /api/v1/unlisted admin
            GET /unlisted admin
            """.lines().map(line -> line.split(" ", 3)).toList();

    private static Javalin server;
    private static Http http;

    @BeforeAll
    static void start() {
        server = start(TOKENS);
        http = new Http("http://localhost:" + server.port());
    }

    @AfterAll
    static void stop() {
        server.stop();
    }

    @Test
    void eachRouteLetsInItsOwnRightAlone() throws Exception {
        for (String[] route : ROUTES) {
            for (String ending : List.of("", "/", "?x=/health")) {
                String path = route[1].replaceAll("\\{\\w+}", "x") + ending;
                assertThat(http.send(route[0], path, "").statusCode()).as(path).isEqualTo(401);
                for (Right right : Right.values()) {
                    assertThat(http.send(route[0], path, "", "Authorization", "Bearer only-" + right.word())
                                    .statusCode())
                            .as("%s %s as %s", route[0], path, right)
                            .isEqualTo(route[2].contains(right.word()) ? 200 : 403);
                }
            }
        }
        assertThat(http.send("HEAD", "/api/v1/nodes/x/trace", "").statusCode()).isEqualTo(401);
        for (String path : List.of("//metrics", "/x/../metrics", "/%6detrics", "/METRICS", "/metrics;x")) {
            assertThat(http.send("GET", path, "").headers().firstValue("Ran"))
                    .as(path)
                    .isEmpty();
        }
        for (String header : List.of("Basic !", "Basic", "Bearer", "only-lineage", "Digest only-lineage")) {
            assertThat(http.send("GET", "/metrics", "", "Authorization", header).statusCode())
                    .isEqualTo(401);
        }
    }

    @Test
    void aSocketNeedsTheRightDataAndItsOwnOrigin() {
        assertThat(upgrade(server)).isEqualTo(401);
        assertThat(upgrade(server, "Authorization", "Bearer only-admin")).isEqualTo(403);
        assertThat(upgrade(server, "Authorization", "Bearer only-data")).isEqualTo(101);
        assertThat(upgrade(server, "Authorization", "Bearer only-data", "Origin", "http://other.example.test"))
                .isEqualTo(403);

        Javalin open = start(List.of());
        try {
            assertThat(upgrade(open)).isEqualTo(101);
            assertThat(upgrade(open, "Origin", "http://other.example.test")).isEqualTo(403);
        } finally {
            open.stop();
        }
    }

    @Test
    void aBrowserTradesItsTokenForACookie() throws Exception {
        assertThat(http.get(Login.PATH)).hasToString("{\"loginRequired\":true,\"loggedIn\":false,\"rights\":[]}");
        assertThat(http.send("POST", Login.PATH, "{\"token\": \"wrong\"}").statusCode())
                .isEqualTo(401);
        HttpResponse<String> malformed = http.send("POST", Login.PATH, "{\"token\": only-data}");
        assertThat(malformed.statusCode()).isEqualTo(400);
        assertThat(malformed.body()).doesNotContain("only");

        HttpResponse<String> reply = http.send("POST", Login.PATH, "{\"token\": \"only-data\"}");
        String set = reply.headers().firstValue("Set-Cookie").orElseThrow();
        String cookie = set.substring(0, set.indexOf(';'));

        assertThat(reply.body()).isEqualTo("{\"loginRequired\":true,\"loggedIn\":true,\"rights\":[\"data\"]}");
        assertThat(set).contains("HttpOnly", "SameSite=Strict").doesNotContain("only-data");
        assertThat(http.send("GET", FEED, "", "Cookie", cookie).statusCode()).isEqualTo(200);
        assertThat(http.send("POST", FEED, "", "Cookie", cookie).statusCode()).isEqualTo(403);
        assertThat(upgrade(server, "Cookie", cookie)).isEqualTo(101);
        assertThat(http.send("DELETE", Login.PATH, "").headers().firstValue("Set-Cookie"))
                .hasValueSatisfying(cleared -> assertThat(cleared).contains("=;", "1970"));
    }

    @Test
    void aPassEndsWithItsTimeOrItsToken() {
        AtomicReference<Instant> now = new AtomicReference<>(Instant.parse("2027-01-01T00:00:00Z"));
        Keyring keyring = new Keyring(TOKENS, now::get);
        String pass = keyring.pass(TOKENS.get(0));

        assertThat(new Keyring(TOKENS, now::get).byPass(pass, "a")).containsExactly(TOKENS.get(0));
        assertThat(new Keyring(TOKENS.subList(1, 3), now::get).byPass(pass, "a"))
                .isEmpty();
        assertThat(keyring.byPass(pass.replaceFirst("1\\.1", "1.2"), "a")).isEmpty();
        now.set(now.get().plus(Keyring.PASS_LASTS));
        assertThat(keyring.byPass(pass, "a")).isEmpty();
    }

    @Test
    void guessingIsCutOffAndLocksNobodyElseOut() {
        AtomicReference<Instant> now = new AtomicReference<>(Instant.EPOCH);
        Keyring keyring = new Keyring(TOKENS, now::get);
        keyring.bySecret("only-data", "a");
        for (int i = 0; i < Keyring.MOST_GUESSES; i++) {
            keyring.bySecret("guess " + i, "a");
            keyring.bySecret("outdated", "b");
            keyring.byPass(keyring.pass(new Token("guess " + i, Set.of())), "c");
        }

        assertThatThrownBy(() -> keyring.bySecret("only-admin", "a")).isInstanceOf(TooManyRequestsResponse.class);
        assertThatThrownBy(() -> keyring.byPass(keyring.pass(TOKENS.get(0)), "c"))
                .isInstanceOf(TooManyRequestsResponse.class);
        assertThat(keyring.bySecret("only-data", "a")).hasSize(1);
        assertThat(keyring.bySecret("only-admin", "b")).hasSize(1);
        now.set(now.get().plusSeconds(60));
        assertThat(keyring.bySecret("only-admin", "a")).hasSize(1);
    }

    private static Javalin start(List<Token> tokens) {
        return Javalin.create(config -> {
                    new Access(tokens).register(config.routes);
                    Problems.install(config);
                    ROUTES.forEach(route -> config.routes.addHttpHandler(
                            HandlerType.findOrCreate(route[0]), route[1], request -> request.header("Ran", "yes")));
                    config.routes.ws("/services/v2/stream/{name}", socket -> {});
                })
                .start("127.0.0.1", 0);
    }

    private static int upgrade(Javalin to, String... headers) {
        WebSocket.Builder socket = HttpClient.newHttpClient().newWebSocketBuilder();
        for (int i = 0; i < headers.length; i += 2) {
            socket.header(headers[i], headers[i + 1]);
        }
        try {
            socket.buildAsync(URI.create("ws://localhost:" + to.port() + FEED), new WebSocket.Listener() {})
                    .join()
                    .abort();
            return 101;
        } catch (CompletionException e) {
            HttpResponse<?> refusal = ((WebSocketHandshakeException) e.getCause()).getResponse();
            assertThat(refusal.body()).asString().contains("\"detail\"");
            return refusal.statusCode();
        }
    }
}
