package io.headwater.app.pipeline;

import io.headwater.app.server.ServerSettings;
import io.headwater.databases.Database;
import io.headwater.feeds.Feed;
import io.headwater.operations.alerts.Alert;
import io.headwater.runtime.Service;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What a pipeline file describes.
 *
 * @param registry the settings of an outside schema registry; null for the built-in one
 * @param server null if there is none
 * @param metrics where every process serves its metrics; null if only the server does
 * @param services in an order in which data passes them
 */
public record Pipeline(
        String name,
        Kafka kafka,
        @Nullable Map<String, String> registry,
        @Nullable ServerSettings server,
        @Nullable ServerSettings metrics,
        List<Alert> alerts,
        Map<String, Database> connections,
        List<Service> services,
        List<Feed> feeds) {

    /** Where Kafka runs. */
    public sealed interface Kafka {}

    /** In this process. */
    public record Embedded(int port, Path directory) implements Kafka {}

    /** Somewhere that these client settings lead to. */
    public record External(Map<String, String> settings) implements Kafka {}
}
