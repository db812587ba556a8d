package io.headwater.operations.alerts;

import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import io.headwater.schematypes.HeadwaterException;
import java.io.IOException;
import java.io.InputStream;
import java.net.ConnectException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.net.http.HttpTimeoutException;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.time.Instant;
import java.util.Base64;
import java.util.Map;
import javax.net.ssl.SSLException;

/** Posts each notice as JSON. It follows no redirect, which could carry its headers to someone else. */
public final class Webhook implements Channel {
    private static final Duration PATIENCE = Duration.ofSeconds(10);

    private final HttpRequest.Builder template;

    /** Built on the first delivery, since that takes time. */
    private static final class Shared {
        static final HttpClient CLIENT = HttpClient.newBuilder()
                .version(HttpClient.Version.HTTP_1_1)
                .connectTimeout(PATIENCE)
                .build();
    }

    /** A user and password in the address become a Basic login. */
    public Webhook(String address, Map<String, String> headers) {
        try {
            URI uri = URI.create(address);
            template = HttpRequest.newBuilder(uri).timeout(PATIENCE).header("Content-Type", "application/json");
            if (uri.getUserInfo() != null) {
                byte[] login = uri.getUserInfo().getBytes(StandardCharsets.UTF_8);
                template.header("Authorization", "Basic " + Base64.getEncoder().encodeToString(login));
            }
        } catch (IllegalArgumentException quotesTheAddress) {
            throw new HeadwaterException(
                    "expected an address such as https://host/path, with spaces and other special characters"
                            + " percent-encoded.");
        }
        headers.forEach((name, value) -> {
            try {
                template.setHeader(name, value.strip());
            } catch (IllegalArgumentException quotesTheValue) {
                throw new HeadwaterException("the header " + name + " cannot be set, or HTTP cannot carry its value.");
            }
        });
    }

    @Override
    public String name() {
        return "webhook";
    }

    @Override
    public void deliver(Alert alert, Notice notice) throws Undelivered, InterruptedException {
        HttpRequest request = template.copy()
                .setHeader("Idempotency-Key", notice.id())
                .POST(HttpRequest.BodyPublishers.ofString(body(alert, notice)))
                .build();
        try {
            HttpResponse<InputStream> response = Shared.CLIENT.send(request, HttpResponse.BodyHandlers.ofInputStream());
            response.body().close();
            if (response.statusCode() / 100 != 2) {
                throw new Undelivered("it answered with status " + response.statusCode());
            }
        } catch (HttpTimeoutException e) {
            throw new Undelivered("it did not answer within " + PATIENCE.toSeconds() + " s");
        } catch (SSLException e) {
            throw new Undelivered("TLS failed; check that Java trusts its certificate");
        } catch (IOException e) {
            throw new Undelivered(
                    e instanceof ConnectException
                            ? "its host is unknown or refuses to connect"
                            : "the connection broke");
        }
    }

    /** Slack, Mattermost and others show {@code text}, and read its angle brackets as mentions and links. */
    private static String body(Alert alert, Notice notice) {
        boolean dataset = alert.condition() instanceof Condition.SchemaChange;
        String text = notice.headline(alert) + ". " + notice.message();
        return JsonNodeFactory.instance
                .objectNode()
                .put("id", notice.id())
                .put("status", notice.status())
                .put("alert", alert.name())
                .put("when", alert.when())
                .put(dataset ? "namespace" : "pipeline", notice.namespace())
                .put(dataset ? "dataset" : "service", notice.name())
                .put("message", notice.message())
                .put("time", Instant.ofEpochMilli(notice.time()).toString())
                .put("text", text.replace("&", "&amp;").replaceAll("<(?=\\S)", "&lt;"))
                .toString();
    }
}
