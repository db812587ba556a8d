package io.headwater.rules.service;

import io.headwater.metadata.ServiceReport;
import io.headwater.rules.steps.RuleSet;
import java.util.Collection;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.Map;
import java.util.concurrent.atomic.LongAdder;
import org.apache.kafka.common.Metric;
import org.apache.kafka.common.MetricName;

/** Reports the records of each topic from the totals that Kafka Streams keeps anyway, so that a row costs no more. */
final class Throughput {
    private record Total(String metric, String topic) {}

    private final Map<Total, LongAdder> meters = new HashMap<>();
    /** A task that comes back has new metrics under the old names. */
    private IdentityHashMap<Metric, Long> counted = new IdentityHashMap<>();

    Throughput(RuleSet rules, ServiceReport report) {
        meters.put(new Total("records-consumed-total", rules.from()), report.rowsFrom(rules.from()));
        rules.outputs().forEach(topic -> meters.put(new Total("records-produced-total", topic), report.rowsTo(topic)));
    }

    void report(Collection<? extends Metric> metrics) {
        IdentityHashMap<Metric, Long> totals = new IdentityHashMap<>();
        for (Metric metric : metrics) {
            MetricName name = metric.metricName();
            LongAdder meter = meters.get(new Total(name.name(), name.tags().getOrDefault("topic", "")));
            if (meter != null && name.group().equals("stream-topic-metrics")) {
                long total = ((Number) metric.metricValue()).longValue();
                meter.add(total - counted.getOrDefault(metric, 0L));
                totals.put(metric, total);
            }
        }
        counted = totals;
    }
}
