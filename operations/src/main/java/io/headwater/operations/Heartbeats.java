package io.headwater.operations;

import io.headwater.metadata.InstanceStatus;
import io.headwater.metadata.MetadataTopics;
import io.headwater.metadata.ServiceState;
import io.headwater.runtime.Cluster;
import io.headwater.wire.Topics;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.consumer.CloseOptions;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;

/** What the instances of one pipeline's services last said of themselves. */
public final class Heartbeats implements AutoCloseable {
    private final String pipeline;
    private final KafkaConsumer<byte[], byte[]> consumer;
    private final Map<String, Beat> newest = new HashMap<>();

    /** {@code heard} is by this machine's clock, and 0 for one from before it began to listen. */
    public record Beat(InstanceStatus status, long heard) {}

    public Heartbeats(Cluster cluster, String pipeline) {
        this.pipeline = pipeline;
        Map<String, Object> settings =
                cluster.settings(Map.of(), Map.of("enable.auto.commit", false, "fetch.max.wait.ms", 20));

        this.consumer = new KafkaConsumer<>(settings, new ByteArrayDeserializer(), new ByteArrayDeserializer());
        List<TopicPartition> partitions = consumer.partitionsFor(MetadataTopics.STATUS).stream()
                .map(partition -> new TopicPartition(partition.topic(), partition.partition()))
                .toList();
        consumer.assign(partitions);
        if (!partitions.isEmpty()) {
            consumer.seekToBeginning(partitions);
            Topics.ends(cluster.admin(), partitions).forEach((partition, end) -> {
                while (consumer.position(partition) < end) {
                    consumer.poll(Duration.ofMillis(20)).forEach(record -> note(record, 0));
                }
            });
        }
    }

    public void listen(Duration time) {
        long end = System.nanoTime() + time.toNanos();
        for (long left = time.toNanos(); left > 0; left = end - System.nanoTime()) {
            consumer.poll(Duration.ofNanos(left)).forEach(record -> note(record, System.currentTimeMillis()));
        }
    }

    /** The last word of each instance of the service, but for those that have retired it. */
    public List<Beat> of(String service) {
        return newest.values().stream()
                .filter(beat -> beat.status.name().equals(service))
                .toList();
    }

    /** The service's instances that are still there. */
    public List<Beat> live(String service) {
        long now = System.currentTimeMillis();
        return of(service).stream().filter(beat -> beat.status.liveAt(now)).toList();
    }

    /** The service's instances that work, or are about to. */
    public List<Beat> working(String service) {
        return live(service).stream()
                .filter(beat ->
                        beat.status.state() == ServiceState.RUNNING || beat.status.state() == ServiceState.STARTING)
                .toList();
    }

    @Override
    public void close() {
        consumer.close(CloseOptions.timeout(Duration.ZERO));
    }

    private void note(ConsumerRecord<byte[], byte[]> record, long heard) {
        String key = record.key() == null ? "" : new String(record.key(), StandardCharsets.UTF_8);
        newest.remove(key);
        try {
            InstanceStatus status = record.value() == null ? null : InstanceStatus.parse(record.value());
            if (status != null && status.namespace().equals(pipeline)) {
                newest.put(key, new Beat(status, heard));
            }
        } catch (IOException someoneElses) {
            // Any application may write here. A service whose heartbeat is unreadable counts as not running.
        }
    }
}
