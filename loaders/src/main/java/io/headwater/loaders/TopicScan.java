package io.headwater.loaders;

import io.headwater.runtime.BoundedConsumer;
import io.headwater.runtime.Cluster;
import io.headwater.schematypes.Change;
import io.headwater.schematypes.ChangeType;
import io.headwater.schematypes.TableName;
import io.headwater.wire.ChangeDeserializer;
import io.headwater.wire.Topics;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BooleanSupplier;
import org.apache.kafka.clients.consumer.CloseOptions;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.TopicPartition;

/** Reads a topic in commit order from any offset, beside the loader's own reading. For one thread. */
final class TopicScan implements AutoCloseable {
    private final Cluster cluster;
    private final TopicPartition partition;
    private final KafkaConsumer<byte[], byte[]> consumer;
    private final ChangeDeserializer changes;

    TopicScan(Cluster cluster, String topic) {
        this.cluster = cluster;
        this.partition = new TopicPartition(topic, 0);
        this.changes = new ChangeDeserializer(cluster.registry());
        this.consumer = new BoundedConsumer(cluster.readerSettings(
                "earliest", Map.of("max.poll.records", 1000, "fetch.max.wait.ms", 100), Map.of()));
        consumer.assign(List.of(partition));
        rewind();
    }

    void rewind() {
        consumer.seek(partition, 0);
    }

    /** Never goes back. */
    void skipTo(long offset) {
        if (offset > consumer.position(partition)) {
            consumer.seek(partition, offset);
        }
    }

    /** The next records, if any come within a moment. */
    List<ConsumerRecord<byte[], byte[]>> next() {
        return consumer.poll(Duration.ofMillis(50)).records(partition);
    }

    Change read(ConsumerRecord<byte[], byte[]> record) {
        return changes.deserialize(partition.topic(), record.value());
    }

    /** The offset at which each table's next snapshot starts, from here to the topic's present end. */
    Map<TableName, Long> snapshots(BooleanSupplier stopped) {
        Map<TableName, Long> starts = new HashMap<>();
        long end = Topics.ends(cluster.admin(), List.of(partition)).getOrDefault(partition, 0L);
        while (consumer.position(partition) < end && !stopped.getAsBoolean()) {
            for (ConsumerRecord<byte[], byte[]> record : next()) {
                Change change = record.key() == null ? read(record) : null;
                if (change != null && change.type() == ChangeType.SNAPSHOT_START) {
                    starts.putIfAbsent(change.schema().name(), record.offset());
                }
            }
        }
        return starts;
    }

    @Override
    public void close() {
        consumer.close(CloseOptions.timeout(Duration.ZERO));
    }
}
