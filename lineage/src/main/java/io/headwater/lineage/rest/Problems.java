package io.headwater.lineage.rest;

import io.headwater.lineage.report.Json;
import io.javalin.config.JavalinConfig;
import io.javalin.http.Context;
import io.javalin.http.HttpResponseException;
import io.javalin.http.HttpStatus;
import java.nio.charset.StandardCharsets;
import java.util.Objects;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Answers errors with RFC 9457 problem documents. */
public final class Problems {
    private static final Logger LOG = LoggerFactory.getLogger(Problems.class);

    private Problems() {}

    /**
     * For the whole server: the message of an {@link HttpResponseException}, Javalin's own 404 among them, becomes the
     * document's {@code detail}. Any other exception is logged, and the client learns only that.
     */
    public static void install(JavalinConfig config) {
        config.routes.exception(
                HttpResponseException.class,
                (refusal, context) ->
                        send(context, refusal.getStatus(), Objects.requireNonNullElse(refusal.getMessage(), "")));
        config.routes.exception(Exception.class, (fault, context) -> {
            LOG.error("Cannot answer {} {}", context.method(), context.path(), fault);
            send(context, 500, "The server failed to answer. Its log says why.");
        });
    }

    public static void send(Context context, int status, String detail) {
        String document = Json.object()
                .put("type", "about:blank")
                .put("title", HttpStatus.forStatus(status).getMessage())
                .put("status", status)
                .put("detail", detail)
                .toString();
        context.status(status)
                .contentType("application/problem+json")
                .result(document.getBytes(StandardCharsets.UTF_8));
    }
}
