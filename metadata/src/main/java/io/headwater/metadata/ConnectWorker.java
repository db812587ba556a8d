package io.headwater.metadata;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeSet;

/** A Kafka Connect worker. Each connector that it runs, or runs a task of, is a service. */
final class ConnectWorker extends WatchedApp {
    private static final int LOOKS_PER_SCAN = 3;

    private final MetadataPublisher publisher;
    private final AppSettings settings;
    private final String cluster;
    private final WatchedService worker;
    private final Map<String, Connector> connectors = new HashMap<>();
    private int looks;

    ConnectWorker(MetadataPublisher publisher, AppSettings settings) {
        this.publisher = publisher;
        this.settings = settings;
        cluster = settings.text("headwater.name", settings.text("group.id", "connect"));
        worker = new WatchedService(publisher::service, settings, settings.namespace(), cluster, "connect-worker");
        worker.report().consumerGroup(settings.text("group.id", cluster));
    }

    @Override
    void report(List<ClientMetrics.Reading> readings, boolean open) {
        Map<String, List<ClientMetrics.Reading>> byConnector = new HashMap<>();
        connectors.keySet().forEach(name -> byConnector.put(name, new ArrayList<>()));
        for (ClientMetrics.Reading reading : readings) {
            String connector = reading.tag("connector");
            if (connector != null) {
                byConnector
                        .computeIfAbsent(connector, unused -> new ArrayList<>())
                        .add(reading);
            } else if (reading.is(ClientMetrics.APP_INFO, "version")) {
                worker.version("Kafka Connect " + reading.value());
            }
        }
        worker.report().state(ServiceState.RUNNING);
        byConnector.forEach(
                (name, own) -> connectors.computeIfAbsent(name, Connector::new).report(own));
        if (looks++ % LOOKS_PER_SCAN == 0 || !open) {
            scan();
        }
        connectors.values().removeIf(connector -> connector.finishLook(open));
    }

    private void scan() {
        connectors.values().forEach(connector -> connector.fetched.begin());
        for (TaskClients.Use use : TaskClients.uses()) {
            Connector connector = connectors.get(use.connector());
            if (connector != null && use.reads()) {
                connector.fetched.saw(use.topic(), use.lag());
            } else if (connector != null) {
                connector.written.add(use.topic());
            }
        }
    }

    @Override
    void close() {
        connectors.values().forEach(connector -> connector.service.report().close());
        worker.report().close();
    }

    private final class Connector {
        private final String name;
        private final WatchedService service;
        private final FetchedTopics fetched = new FetchedTopics();
        private final Set<String> written = new HashSet<>();
        private final Set<String> statuses = new HashSet<>();
        private boolean sink;

        Connector(String name) {
            this.name = name;
            service = new WatchedService(
                    publisher::service, settings, settings.text("headwater.namespace", cluster), name, "connector");
        }

        void report(List<ClientMetrics.Reading> readings) {
            statuses.clear();
            for (ClientMetrics.Reading reading : readings) {
                service.report().addRows(reading.added());
                if (reading.metric().group().equals(ClientMetrics.SINK_TASK)) {
                    sink = true;
                    service.report().consumerGroup("connect-" + name);
                } else if (reading.metric().name().equals("status") && !reading.removed()) {
                    statuses.add(String.valueOf(reading.value()));
                } else if (reading.is(ClientMetrics.CONNECTOR, "connector-version")) {
                    service.version(String.valueOf(reading.value()));
                }
            }
        }

        /** Returns whether the connector has left this worker. */
        boolean finishLook(boolean open) {
            boolean gone = statuses.isEmpty();
            SortedSet<String> read = fetched.topics(gone || !open);
            if (sink) {
                service.declare(read, written);
                service.report().lag(fetched.lags());
            } else {
                // What a source's tasks read through these clients is their own offsets.
                Set<String> outputs = new HashSet<>(written);
                outputs.removeAll(fetched.topics(true));
                outputs.remove(settings.text("offset.storage.topic", ""));
                service.declare(new TreeSet<>(), outputs);
            }
            if (gone) {
                service.report().close();
            } else if (statuses.contains("failed")) {
                service.report().failed("The connector or a task has failed; Connect's REST API has the cause");
            } else if (statuses.contains("running")) {
                service.report().state(ServiceState.RUNNING);
            } else if (statuses.contains("paused") || statuses.contains("stopped")) {
                service.report().state(ServiceState.PAUSED);
            }
            return gone;
        }
    }
}
