package io.headwater.operations.metrics;

import io.headwater.lineage.report.RuleCount;
import io.headwater.metadata.InstanceStatus;
import io.headwater.metadata.ServiceState;
import io.prometheus.metrics.expositionformats.PrometheusTextFormatWriter;
import io.prometheus.metrics.instrumentation.jvm.JvmMetrics;
import io.prometheus.metrics.model.registry.MultiCollector;
import io.prometheus.metrics.model.registry.PrometheusRegistry;
import io.prometheus.metrics.model.snapshots.CounterSnapshot;
import io.prometheus.metrics.model.snapshots.CounterSnapshot.CounterDataPointSnapshot;
import io.prometheus.metrics.model.snapshots.GaugeSnapshot;
import io.prometheus.metrics.model.snapshots.GaugeSnapshot.GaugeDataPointSnapshot;
import io.prometheus.metrics.model.snapshots.Labels;
import io.prometheus.metrics.model.snapshots.MetricSnapshot;
import io.prometheus.metrics.model.snapshots.MetricSnapshots;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The figures of one process for Prometheus: its own services' and the JVM's. They are gathered only when asked for. */
final class Metrics {
    static final String MEDIA_TYPE = PrometheusTextFormatWriter.CONTENT_TYPE;

    private final PrometheusRegistry registry = new PrometheusRegistry();

    Metrics(Supplier<List<InstanceStatus>> statuses) {
        JvmMetrics.builder().register(registry);
        registry.register((MultiCollector) () -> collect(statuses.get()));
    }

    byte[] scrape() throws IOException {
        ByteArrayOutputStream text = new ByteArrayOutputStream();
        PrometheusTextFormatWriter.create().write(text, registry.scrape());
        return text.toByteArray();
    }

    /** A name that ends in {@code _total} is a counter's. */
    private enum Family {
        SERVICE_STATE("1 for the state that the instance is in, and 0 for the others"),
        ROWS_TOTAL("Rows that the instance has handled"),
        LAG_SECONDS("How far the instance is behind"),
        LAG_ROWS("Rows that wait for the instance"),
        RETAINED_LOG_BYTES("Log that the producer's source keeps"),
        SNAPSHOT_ROWS("Rows that a table's running snapshot has read"),
        SNAPSHOT_ESTIMATED_ROWS("Rows that the table is thought to have"),
        CHECK_ROWS_TOTAL("Rows by what a rule decided"),
        EVENTS_TOTAL("The service's other counters");

        private final String help;

        Family(String help) {
            this.help = help;
        }
    }

    private static MetricSnapshots collect(List<InstanceStatus> statuses) {
        Points points = new Points();
        for (InstanceStatus status : statuses) {
            Labels service = Labels.of("pipeline", status.namespace(), "service", status.name(), "kind", status.kind());
            for (ServiceState state : ServiceState.values()) {
                points.add(Family.SERVICE_STATE, service.add("state", lower(state)), status.state() == state ? 1 : 0);
            }
            points.add(Family.ROWS_TOTAL, service, status.rows());
            Long millis = status.lagMillis();
            points.add(Family.LAG_SECONDS, service, millis == null ? null : Double.valueOf(millis / 1000.0));
            points.add(Family.LAG_ROWS, service, status.lagRows());
            points.add(Family.RETAINED_LOG_BYTES, service, status.retainedLogBytes());
            for (InstanceStatus.Snapshot snapshot : status.snapshots()) {
                if (!snapshot.done()) {
                    Labels table = service.add("table", snapshot.table());
                    points.add(Family.SNAPSHOT_ROWS, table, snapshot.rows());
                    points.add(Family.SNAPSHOT_ESTIMATED_ROWS, table, snapshot.estimatedRows());
                }
            }
            for (RuleCount rule : RuleCount.of(status.counters())) {
                Labels check = service.add("check", rule.name());
                points.add(Family.CHECK_ROWS_TOTAL, check.add("outcome", "passed"), rule.passed());
                points.add(Family.CHECK_ROWS_TOTAL, check.add("outcome", "warned"), rule.warned());
                points.add(Family.CHECK_ROWS_TOTAL, check.add("outcome", "failed"), rule.failed());
            }
            status.counters().forEach((name, count) -> {
                if (!name.startsWith(RuleCount.PREFIX)) {
                    points.add(Family.EVENTS_TOTAL, service.add("event", name), count);
                }
            });
        }
        return points.snapshots();
    }

    private static String lower(Enum<?> constant) {
        return constant.name().toLowerCase(Locale.ROOT);
    }

    private static final class Points {
        private final Map<Family, Map<Labels, Double>> families = new LinkedHashMap<>();

        /** A value that is not known is left out. A second instance of a service in this process replaces the first. */
        void add(Family family, Labels labels, @Nullable Number value) {
            if (value != null) {
                families.computeIfAbsent(family, unused -> new LinkedHashMap<>())
                        .put(labels, value.doubleValue());
            }
        }

        MetricSnapshots snapshots() {
            List<MetricSnapshot> snapshots = new ArrayList<>();
            families.forEach((family, values) -> snapshots.add(snapshot(family, values)));
            return new MetricSnapshots(snapshots);
        }

        private static MetricSnapshot snapshot(Family family, Map<Labels, Double> values) {
            String name = "headwater_" + lower(family);
            if (name.endsWith("_total")) {
                var counter = CounterSnapshot.builder()
                        .name(name.replace("_total", ""))
                        .help(family.help);
                values.forEach((labels, value) -> counter.dataPoint(CounterDataPointSnapshot.builder()
                        .labels(labels)
                        .value(value)
                        .build()));
                return counter.build();
            }
            var gauge = GaugeSnapshot.builder().name(name).help(family.help);
            values.forEach((labels, value) -> gauge.dataPoint(
                    GaugeDataPointSnapshot.builder().labels(labels).value(value).build()));
            return gauge.build();
        }
    }
}
