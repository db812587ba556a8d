package io.headwater.app.server;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.javalin.config.RoutesConfig;
import io.javalin.http.BadRequestResponse;
import io.javalin.http.Context;
import io.javalin.http.Cookie;
import io.javalin.http.HttpStatus;
import io.javalin.http.SameSite;
import io.javalin.http.UnauthorizedResponse;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.Base64;
import java.util.EnumSet;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Set;

/** Tells who is calling, and has the routes by which a browser trades a token for a cookie. */
final class Login {
    static final String PATH = "/api/v1/session";

    private static final ObjectMapper JSON = new ObjectMapper();
    private static final int MOST_BYTES = 8 << 10;

    private final Keyring keyring;

    private record Session(boolean loginRequired, boolean loggedIn, List<String> rights) {}

    Login(Keyring keyring) {
        this.keyring = keyring;
    }

    void register(RoutesConfig routes) {
        routes.get(PATH, request -> describe(request, rights(request)));
        routes.post(PATH, this::logIn);
        routes.delete(PATH, request -> request.cookie(cookie(request, "", 0)).status(HttpStatus.NO_CONTENT));
    }

    /** None for a caller who is not known. */
    Set<Right> rights(Context request) {
        if (keyring.isEmpty()) {
            return EnumSet.allOf(Right.class);
        }
        String header = request.header("Authorization");
        List<Token> tokens = header == null ? List.of() : keyring.bySecret(secret(header), request.ip());
        return rights(
                tokens.isEmpty()
                        ? keyring.byPass(
                                Objects.requireNonNullElse(request.cookie(cookieName(request)), ""), request.ip())
                        : tokens);
    }

    /** A challenge of Basic would make browsers show a dialog of their own. */
    static UnauthorizedResponse refusal(Context request, String detail) {
        request.header("WWW-Authenticate", "Bearer realm=\"Headwater\"");
        return new UnauthorizedResponse(detail);
    }

    private void logIn(Context request) {
        if (keyring.isEmpty()) {
            describe(request, rights(request));
            return;
        }
        List<Token> tokens = keyring.bySecret(posted(request), request.ip());
        if (tokens.isEmpty()) {
            throw refusal(request, "This server has no such token.");
        }
        request.cookie(cookie(request, keyring.pass(tokens.get(0)), (int) Keyring.PASS_LASTS.toSeconds()));
        describe(request, rights(tokens));
    }

    private void describe(Context request, Set<Right> rights) {
        boolean required = !keyring.isEmpty();
        List<String> words = rights.stream().map(Right::word).toList();
        request.header("Cache-Control", "no-store").json(new Session(required, required && !rights.isEmpty(), words));
    }

    private static Set<Right> rights(List<Token> tokens) {
        Set<Right> rights = EnumSet.noneOf(Right.class);
        tokens.forEach(token -> rights.addAll(token.rights()));
        return rights;
    }

    private static String posted(Context request) {
        try {
            JsonNode token = JSON.readTree(request.bodyInputStream().readNBytes(MOST_BYTES))
                    .path("token");
            if (token.isTextual()) {
                return token.asText().strip();
            }
        } catch (IOException e) {
            // Refused below. Its message would quote the token.
        }
        throw new BadRequestResponse("Send a JSON object with the member token, in at most 8 KiB.");
    }

    /** The bearer token, or the password of a Basic login; empty if the header has neither. */
    private static String secret(String header) {
        String[] parts = header.strip().split(" +", 2);
        String scheme = parts.length == 2 ? parts[0].toLowerCase(Locale.ROOT) : "";
        if (!scheme.equals("basic")) {
            return scheme.equals("bearer") ? parts[1] : "";
        }
        try {
            String login = new String(Base64.getDecoder().decode(parts[1]), StandardCharsets.UTF_8);
            return login.substring(login.indexOf(':') + 1);
        } catch (IllegalArgumentException e) {
            return "";
        }
    }

    private static Cookie cookie(Context request, String value, int seconds) {
        // Behind a proxy that ends TLS, only the origin tells.
        boolean secure = request.req().isSecure()
                || Objects.requireNonNullElse(request.header("Origin"), "").startsWith("https:");
        return new Cookie(cookieName(request), value, "/", seconds, secure, true, null, SameSite.STRICT);
    }

    /** Browsers share cookies between the ports of a host. */
    private static String cookieName(Context request) {
        return "headwater-" + request.req().getServerPort();
    }
}
