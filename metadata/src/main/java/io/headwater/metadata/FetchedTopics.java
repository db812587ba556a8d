package io.headwater.metadata;

import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * The topics and the lag that consumers' metrics tell of. Those list the topic {@code a.b} a second time as {@code
 * a_b}; Kafka allows no two topics that differ only so.
 */
final class FetchedTopics {
    private final SortedSet<String> named = new TreeSet<>();
    private final Set<String> twins = new HashSet<>();
    private final Set<String> fresh = new HashSet<>();
    private final Map<String, Lag> lags = new HashMap<>();

    /** Begins a new look at the metrics. */
    void begin() {
        fresh.clear();
        lags.clear();
    }

    /** Notes a topic's metric, and with it the lag of one partition, if it has one. */
    void saw(String topic, @Nullable Object lag) {
        if (named.add(topic)) {
            fresh.add(topic);
            if (topic.contains(".")) {
                twins.add(topic.replace('.', '_'));
            }
        }
        if (lag instanceof Double rows && !rows.isNaN()) {
            lags.merge(topic, new Lag(rows.longValue(), null), Lag::plus);
        }
    }

    void saw(ClientMetrics.Reading reading) {
        String topic = reading.tag("topic");
        if (topic != null && reading.metric().group().equals(ClientMetrics.FETCHED)) {
            saw(topic, reading.is(ClientMetrics.FETCHED, "records-lag") && !reading.removed() ? reading.value() : null);
        }
    }

    /**
     * All topics so far. The twin's metric is registered first, so a name that could be one waits for the next look.
     *
     * @param last whether there will be no further look
     */
    SortedSet<String> topics(boolean last) {
        SortedSet<String> topics = new TreeSet<>(named);
        topics.removeIf(topic -> twins.contains(topic) || (!last && fresh.contains(topic) && topic.contains("_")));
        return topics;
    }

    /** The records not yet fetched, as of this look, of each topic that tells. */
    Map<String, Lag> lags() {
        lags.keySet().removeAll(twins);
        return lags;
    }

    boolean isTwin(String topic) {
        return twins.contains(topic);
    }
}
