package io.headwater.app.server;

import io.headwater.app.rules.Workbench;
import io.javalin.http.Context;
import io.javalin.http.ForbiddenResponse;
import io.javalin.http.Handler;
import io.javalin.http.HandlerType;
import io.javalin.http.UnauthorizedResponse;
import io.javalin.security.BasicAuthCredentials;
import java.util.List;
import java.util.Locale;
import java.util.Objects;

/** Decides, before any route runs, whether a request may be answered. */
final class Access implements Handler {
    private static final String BEARER = "Bearer ";

    private final List<Token> tokens;

    Access(List<Token> tokens) {
        this.tokens = tokens;
    }

    @Override
    public void handle(Context request) {
        String host = Objects.requireNonNullElse(request.header("Host"), "");
        // Without tokens, a page elsewhere could reach this server by pointing its own name at loopback.
        if (tokens.isEmpty() && !ServerSettings.isLoopback(host.replaceFirst(":\\d+$", ""))) {
            throw new ForbiddenResponse("This server answers only as localhost. To use another name, give it tokens.");
        }
        String origin = request.header("Origin");
        if (origin != null && !origin.replaceFirst("^https?://", "").equalsIgnoreCase(host)) {
            throw new ForbiddenResponse("Pages from other origins may not call this server.");
        }
        if (!tokens.isEmpty() && !request.path().equals("/health")) {
            authorize(request);
        }
    }

    private void authorize(Context request) {
        String offered = offered(request);
        List<Token> known = tokens.stream().filter(token -> token.is(offered)).toList();
        if (known.isEmpty()) {
            request.header("WWW-Authenticate", "Basic realm=\"Headwater: any name, and a token as password\"");
            throw new UnauthorizedResponse(
                    "Send a token as Authorization: Bearer, or as the password of a Basic login.");
        }
        Right needed = needed(request);
        if (known.stream().noneMatch(token -> token.allows(needed))) {
            throw new ForbiddenResponse(
                    "This needs a token with the right " + needed.name().toLowerCase(Locale.ROOT) + ".");
        }
    }

    private static Right needed(Context request) {
        if (request.path().startsWith(Workbench.PATH)) {
            return Right.DATA;
        }
        boolean reads =
                request.method().equals(HandlerType.GET) || request.method().equals(HandlerType.HEAD);
        return reads ? Right.LINEAGE : Right.ADMIN;
    }

    private static String offered(Context request) {
        String header = Objects.requireNonNullElse(request.header("Authorization"), "");
        if (header.regionMatches(true, 0, BEARER, 0, BEARER.length())) {
            return header.substring(BEARER.length()).strip();
        }
        BasicAuthCredentials login = request.basicAuthCredentials();
        return login == null ? "" : login.getPassword();
    }
}
