package io.headwater.metadata;

import io.headwater.metadata.InstanceStatus.Traffic;
import java.util.Comparator;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.LongAdder;
import org.jspecify.annotations.Nullable;

/** The rows of each dataset on one side of an instance. Any thread counts; one at a time takes readings. */
final class Meters {
    /** Keeps a heartbeat well within Kafka's default size of a record. */
    static final int MOST_LISTED = 1_000;

    private static final Comparator<Traffic> MOST_TELLING = Comparator.<Traffic>comparingLong(
                    traffic -> Objects.requireNonNullElse(traffic.lagRows(), 0L))
            .thenComparingDouble(traffic -> Objects.requireNonNullElse(traffic.rowsPerSecond(), 0.0))
            .reversed();

    private final Map<String, LongAdder> counts = new ConcurrentHashMap<>();
    private Map<String, Long> published = Map.of();
    private Map<String, Long> taken = Map.of();

    static double rate(long rows, long millis) {
        return Math.round(rows * 10_000.0 / millis) / 10.0;
    }

    LongAdder of(String dataset) {
        return counts.computeIfAbsent(dataset, unused -> new LongAdder());
    }

    /** From now on, rates count from the last reading. */
    void published() {
        published = taken;
    }

    /** {@code sharedLagMillis} holds for each dataset that has no lag of its own. */
    SortedMap<String, Traffic> read(long elapsedMillis, Map<String, Lag> lags, @Nullable Long sharedLagMillis) {
        Map<String, Long> totals = new HashMap<>();
        counts.forEach((dataset, count) -> totals.put(dataset, count.sum()));
        taken = totals;
        Map<String, Traffic> all = new TreeMap<>();
        lags.forEach((dataset, lag) -> all.put(dataset, new Traffic(null, lag.rows(), lag.millis())));
        totals.forEach((dataset, total) -> {
            Lag lag = lags.getOrDefault(dataset, new Lag(null, sharedLagMillis));
            double rate = rate(total - published.getOrDefault(dataset, 0L), elapsedMillis);
            all.put(dataset, new Traffic(rate, lag.rows(), lag.millis()));
        });
        SortedMap<String, Traffic> listed = new TreeMap<>();
        all.entrySet().stream()
                .sorted(Map.Entry.comparingByValue(MOST_TELLING))
                .limit(MOST_LISTED)
                .forEach(entry -> listed.put(entry.getKey(), entry.getValue()));
        return listed;
    }
}
