package io.headwater.runtime;

import io.headwater.metadata.Lag;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.consumer.CloseOptions;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;

/** Looks at what waits for a reader: how many records, and how old the first is. It connects when first used. */
public final class Backlog implements AutoCloseable {
    private static final Duration POLL = Duration.ofMillis(20);
    private static final Duration PATIENCE = Duration.ofSeconds(2);

    private final Cluster cluster;
    private @Nullable KafkaConsumer<byte[], byte[]> consumer;

    public Backlog(Cluster cluster) {
        this.cluster = cluster;
    }

    /** The lag in each topic of a reader that would go on at these offsets. */
    public Map<String, Lag> after(Map<TopicPartition, Long> offsets) {
        Map<String, Lag> lags = new HashMap<>();
        offsets.keySet().forEach(partition -> lags.put(partition.topic(), new Lag(0L, 0L)));
        KafkaConsumer<byte[], byte[]> records = consumer();
        Map<TopicPartition, Long> ends = new HashMap<>(records.endOffsets(offsets.keySet()));
        ends.entrySet().removeIf(end -> end.getValue() <= offsets.getOrDefault(end.getKey(), 0L));
        records.assign(List.copyOf(ends.keySet()));
        ends.keySet().forEach(partition -> records.seek(partition, offsets.getOrDefault(partition, 0L)));
        Every limit = new Every(PATIENCE).restart();
        while (!ends.isEmpty() && !limit.due()) {
            for (ConsumerRecord<byte[], byte[]> first : records.poll(POLL)) {
                TopicPartition partition = new TopicPartition(first.topic(), first.partition());
                records.pause(List.of(partition));
                Long end = ends.remove(partition);
                if (end != null && first.offset() < end) {
                    long age = Math.max(0, System.currentTimeMillis() - first.timestamp());
                    lags.merge(first.topic(), new Lag(end - first.offset(), age), Lag::plus);
                }
            }
            // Transaction markers and aborted records take offsets too, and may be all that is left.
            ends.entrySet().removeIf(end -> records.position(end.getKey()) >= end.getValue());
        }
        ends.forEach((partition, end) -> lags.compute(partition.topic(), (topic, known) -> {
            Lag unseen = new Lag(end - offsets.getOrDefault(partition, 0L), null);
            return known == null || known.equals(new Lag(0L, 0L)) ? unseen : known.plus(unseen);
        }));
        records.unsubscribe();
        return lags;
    }

    @Override
    public void close() {
        if (consumer != null) {
            consumer.close(CloseOptions.timeout(Duration.ZERO));
        }
    }

    private KafkaConsumer<byte[], byte[]> consumer() {
        if (consumer == null) {
            Map<String, Object> oneRecord = Map.of(
                    "max.poll.records",
                    1,
                    "max.partition.fetch.bytes",
                    16 << 10,
                    "fetch.min.bytes",
                    1,
                    "fetch.max.wait.ms",
                    5);
            consumer = new BoundedConsumer(cluster.readerSettings("earliest", Map.of(), oneRecord));
        }
        return consumer;
    }
}
