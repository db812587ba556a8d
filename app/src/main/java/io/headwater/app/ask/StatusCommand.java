package io.headwater.app.ask;

import com.fasterxml.jackson.databind.JsonNode;
import io.headwater.operations.Units;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.stream.Collectors;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;

/** {@code headwater status}. */
@Command(name = "status", description = "Show each service's state, rate, lag, snapshot, retained log and last error.")
public final class StatusCommand implements Callable<Integer> {
    private static final int MOST_SERVICES = 200_000;

    @Mixin
    private ServerOptions server = new ServerOptions();

    @Override
    public Integer call() {
        return server.run(() -> {
            ServerOptions.Answer answer = server.get("/services", Map.of("limit", MOST_SERVICES));
            if (server.json) {
                server.out().println(answer.json());
            } else {
                print(answer.json().path("services"));
            }
            return ExitCode.OK;
        });
    }

    static String joined(JsonNode texts) {
        return texts.valueStream().map(JsonNode::asText).collect(Collectors.joining(", "));
    }

    private void print(JsonNode services) {
        if (services.isEmpty()) {
            server.out().println("No service has registered yet.");
            return;
        }
        Table table = new Table(
                "SERVICE", "PIPELINE", "KIND", "STATE", "ROWS/S", "LAG", "SNAPSHOT", "LOG KEPT", "HOSTS", "LAST ERROR");
        for (JsonNode service : services) {
            table.add(
                    service.path("name").asText(),
                    service.path("pipeline").asText(),
                    service.path("role").asText(),
                    service.path("state").asText() + (service.has("disagreeing") ? ", disagreeing" : ""),
                    service.has("rate")
                            ? String.format(
                                    Locale.ROOT, "%,.1f", service.get("rate").asDouble())
                            : "",
                    lag(service),
                    snapshot(service.path("snapshot")),
                    service.has("retainedLogBytes")
                            ? Units.bytes(service.get("retainedLogBytes").asLong())
                            : "",
                    joined(service.path("hosts")),
                    service.at("/lastError/message").asText());
        }
        table.print(server.out());
    }

    private static String lag(JsonNode service) {
        List<String> parts = new ArrayList<>();
        if (service.has("lagMs")) {
            parts.add(String.format(Locale.ROOT, "%,.1f s", service.get("lagMs").asLong() / 1000.0));
        }
        if (service.has("lagRecords")) {
            parts.add(Units.rows(service.get("lagRecords").asLong()));
        }
        return String.join(", ", parts);
    }

    private static String snapshot(JsonNode snapshot) {
        long rows = snapshot.path("rows").asLong();
        if (!snapshot.has("estimatedRows")) {
            return snapshot.isMissingNode() ? "" : Units.rows(rows);
        }
        long estimate = snapshot.get("estimatedRows").asLong();
        return 100 * rows / estimate + "% of " + Units.rows(estimate)
                + (snapshot.has("secondsLeft")
                        ? ", " + Units.time(snapshot.get("secondsLeft").asLong()) + " left"
                        : "");
    }
}
