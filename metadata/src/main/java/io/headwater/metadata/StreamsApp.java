package io.headwater.metadata;

import io.headwater.metadata.topology.TopologyPaths;
import io.headwater.metadata.topology.TopologyText;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** One {@code KafkaStreams} object, with the main consumers inside it, which know its lag. */
final class StreamsApp extends WatchedApp {
    private final WatchedService service;
    private final String applicationId;
    private final FetchedTopics fetched = new FetchedTopics();
    private final Map<String, Set<String>> topicsByNode = new HashMap<>();
    private @Nullable TopologyText text;
    private @Nullable TopologyPaths paths;
    private @Nullable TopologyFacet facet;

    StreamsApp(MetadataPublisher publisher, AppSettings settings) {
        service = new WatchedService(publisher::service, settings, settings.namespace(), settings.name(), "streams");
        applicationId = settings.text("application.id", settings.name());
        service.report().consumerGroup(applicationId);
    }

    @Override
    void report(List<ClientMetrics.Reading> readings, boolean open) {
        String state = "CREATED";
        boolean newTopics = false;
        fetched.begin();
        for (ClientMetrics.Reading reading : readings) {
            String topic = reading.tag("topic");
            String node = reading.tag("processor-node-id");
            fetched.saw(reading);
            if (topic != null && node != null) {
                newTopics |= topicsByNode
                        .computeIfAbsent(node, unused -> new HashSet<>())
                        .add(topic);
            } else if (reading.is(ClientMetrics.STREAMS, "state")) {
                state = reading.value().toString();
            } else if (reading.is(ClientMetrics.STREAMS, "version")) {
                service.version("Kafka Streams " + reading.value());
            }
        }
        // Until the app is started, its constructor may still be at work on the topology.
        if (text == null && !state.equals("CREATED")) {
            readings.stream()
                    .filter(reading -> reading.is(ClientMetrics.STREAMS, "topology-description"))
                    .forEach(
                            reading -> text = TopologyText.parse(reading.value().toString()));
        }
        if (text != null && (paths == null || newTopics)) {
            paths = TopologyPaths.of(text, topicsByNode);
            facet = TopologyFacet.of(text, paths.internalTopics(), applicationId);
        }
        if (paths != null) {
            service.declare(paths, facet);
            count(readings, paths);
        }
        service.report().lag(open ? fetched.lags() : Map.of());
        switch (state) {
            case "RUNNING" -> service.report().state(ServiceState.RUNNING);
            case "PENDING_ERROR", "ERROR" ->
                service.report().failed("Kafka Streams stopped on an error; the app's log has the cause");
            default -> {}
        }
    }

    private void count(List<ClientMetrics.Reading> readings, TopologyPaths paths) {
        ServiceReport report = service.report();
        for (ClientMetrics.Reading reading : readings) {
            String topic = String.valueOf(reading.tag("topic"));
            if (reading.is(ClientMetrics.STREAMED, "records-consumed-total")
                    && paths.inputs().contains(topic)) {
                report.addRows(reading.added());
                report.rowsFrom(topic).add(reading.added());
                report.counter("consumed").add(reading.added());
            } else if (reading.is(ClientMetrics.STREAMED, "records-produced-total")
                    && paths.feeds().containsKey(topic)) {
                report.rowsTo(topic).add(reading.added());
                report.counter("produced").add(reading.added());
            }
        }
    }

    @Override
    void close() {
        service.report().close();
    }
}
