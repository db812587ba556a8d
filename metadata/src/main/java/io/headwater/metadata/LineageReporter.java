package io.headwater.metadata;

import java.util.List;
import java.util.Map;
import org.apache.kafka.common.metrics.KafkaMetric;
import org.apache.kafka.common.metrics.MetricsContext;
import org.apache.kafka.common.metrics.MetricsReporter;

/**
 * Puts a Kafka Streams app, a producer, a consumer or a Connect worker into Headwater's lineage graph by one setting:
 *
 * <pre>metric.reporters=org.apache.kafka.common.metrics.JmxReporter,io.headwater.metadata.LineageReporter</pre>
 *
 * <p>It sees metrics, never records, and connects with the app's own settings. The app's threads only hand metrics
 * over; all else happens on daemon threads, and no failure there reaches the app.
 *
 * @see AppLineage
 */
public final class LineageReporter implements MetricsReporter {
    private final ClientMetrics metrics = new ClientMetrics();
    private AppSettings settings = new AppSettings(Map.of());
    private boolean placed;

    @Override
    public void configure(Map<String, ?> configs) {
        settings = new AppSettings(configs);
    }

    @Override
    public void contextChange(MetricsContext context) {
        if (placed) {
            return;
        }
        placed = true;
        Map<String, String> labels = context.contextLabels();
        String namespace = labels.getOrDefault(MetricsContext.NAMESPACE, "");
        boolean client = namespace.equals("kafka.producer") || namespace.equals("kafka.consumer");
        if (namespace.equals("kafka.streams")) {
            Watcher.OF_THIS_PROCESS.watch(Watcher.Role.STREAMS, settings, metrics);
        } else if (namespace.equals("kafka.connect")) {
            Watcher.OF_THIS_PROCESS.watch(Watcher.Role.CONNECT, settings, metrics);
        } else if (client && !labels.containsKey("connect.kafka.cluster.id")) {
            Watcher.OF_THIS_PROCESS.watch(Watcher.Role.CLIENT, settings, metrics);
        } else {
            // An admin client, a broker, or a client inside a Connect worker.
            metrics.ignore();
        }
    }

    @Override
    public void init(List<KafkaMetric> existing) {
        existing.forEach(metrics::add);
    }

    @Override
    public void metricChange(KafkaMetric metric) {
        metrics.add(metric);
    }

    @Override
    public void metricRemoval(KafkaMetric metric) {
        metrics.remove(metric);
    }

    @Override
    public void close() {
        metrics.close();
    }
}
