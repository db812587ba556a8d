package io.headwater.metadata;

import java.util.List;
import java.util.Map;
import java.util.SortedSet;
import java.util.TreeSet;

/** The plain producers and consumers of this process that have one name. */
final class PlainApp extends WatchedApp {
    private final WatchedService service;
    private final FetchedTopics fetched = new FetchedTopics();
    private final SortedSet<String> written = new TreeSet<>();
    private boolean consumes;

    PlainApp(MetadataPublisher publisher, AppSettings settings) {
        service = new WatchedService(publisher::service, settings, settings.namespace(), settings.name(), "client");
    }

    @Override
    void add(ClientMetrics client, AppSettings settings) {
        super.add(client, settings);
        String group = settings.text("group.id");
        if (group != null) {
            service.report().consumerGroup(group);
        }
    }

    @Override
    void report(List<ClientMetrics.Reading> readings, boolean open) {
        long read = 0;
        long sent = 0;
        fetched.begin();
        for (ClientMetrics.Reading reading : readings) {
            String topic = reading.tag("topic");
            fetched.saw(reading);
            if (topic != null && reading.is(ClientMetrics.PRODUCED, "record-send-total")) {
                written.add(topic);
                sent += reading.added();
                service.report().rowsTo(topic).add(reading.added());
            } else if (topic == null && reading.is(ClientMetrics.FETCHED, "records-consumed-total")) {
                consumes = true;
                read += reading.added();
            } else if (reading.is(ClientMetrics.APP_INFO, "version")) {
                service.version("Kafka " + reading.value());
            }
        }
        ServiceReport report = service.report();
        SortedSet<String> inputs = fetched.topics(!open);
        inputs.forEach(report::rowsFrom);
        for (ClientMetrics.Reading reading : readings) {
            String topic = reading.tag("topic");
            if (topic != null
                    && reading.is(ClientMetrics.FETCHED, "records-consumed-total")
                    && !fetched.isTwin(topic)) {
                report.rowsFrom(topic).add(reading.added());
            }
        }
        report.addRows(consumes ? read : sent);
        report.counter("consumed").add(read);
        report.counter("produced").add(sent);
        report.lag(open ? fetched.lags() : Map.of());
        service.declare(inputs, written);
        report.state(open ? ServiceState.RUNNING : ServiceState.STOPPED);
    }

    @Override
    void close() {
        service.report().close();
    }
}
