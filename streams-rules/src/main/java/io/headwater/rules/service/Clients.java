package io.headwater.rules.service;

import io.headwater.runtime.BoundedConsumer;
import io.headwater.runtime.Cluster;
import io.headwater.runtime.TopicSettings;
import java.util.HashMap;
import java.util.Map;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.ConsumerGroupMetadata;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.apache.kafka.streams.KafkaClientSupplier;
import org.apache.kafka.streams.StreamsConfig;

/** The Kafka clients of one instance of a rule service, and their settings. */
public final class Clients implements KafkaClientSupplier {
    /** What the user's Kafka settings replace. */
    public static final Map<String, Object> DEFAULTS = defaults();

    private final String seat;
    private final Halt halt;
    private final KeptOffsets kept;

    Clients(String seat, Halt halt, KeptOffsets kept) {
        this.kept = kept;
        this.halt = halt;
        this.seat = seat;
    }

    private static Map<String, Object> defaults() {
        Map<String, Object> defaults = new HashMap<>(TopicSettings.PRODUCER_DEFAULTS);
        defaults.putAll(Map.of(
                "commit.interval.ms",
                1000,
                "poll.ms",
                20,
                // More would have left the processor's cache by the time that they are judged.
                "max.poll.records",
                1000,
                "buffered.records.per.partition",
                2000,
                "max.partition.fetch.bytes",
                4 << 20,
                "fetch.max.wait.ms",
                100,
                "max.task.idle.ms",
                -1,
                "session.timeout.ms",
                10_000,
                "heartbeat.interval.ms",
                500,
                "transaction.timeout.ms",
                30_000));
        return Map.copyOf(defaults);
    }

    StreamsConfig config(Cluster cluster, String id, int partitions) {
        Map<String, Object> defaults = new HashMap<>(DEFAULTS);
        defaults.put(
                "num.stream.threads", Math.min(partitions, Runtime.getRuntime().availableProcessors()));
        return new StreamsConfig(cluster.settings(
                defaults,
                Map.of(
                        "application.id",
                        id,
                        "processing.guarantee",
                        StreamsConfig.EXACTLY_ONCE_V2,
                        "group.instance.id",
                        seat,
                        "default.timestamp.extractor",
                        RecordTime.class)));
    }

    /** Other writers may give their records no time, which Kafka Streams would take for an error. */
    public static final class RecordTime implements org.apache.kafka.streams.processor.TimestampExtractor {
        @Override
        public long extract(ConsumerRecord<Object, Object> record, long partitionTime) {
            return record.timestamp() < 0 ? System.currentTimeMillis() : record.timestamp();
        }
    }

    /**
     * Kafka Streams draws a new transactional id at each start. One that goes with the seat lets the successor of a
     * killed process abort its transaction at once, instead of waiting for it to time out.
     */
    @Override
    public Producer<byte[], byte[]> getProducer(Map<String, Object> config) {
        Map<String, Object> seated = new HashMap<>(config);
        seated.computeIfPresent(
                "transactional.id",
                (key, id) -> id.toString().replaceFirst("-[0-9a-f-]{36}(-\\d+)$", "." + seat + "$1"));
        return new KafkaProducer<>(seated, new ByteArraySerializer(), new ByteArraySerializer()) {
            @Override
            @SuppressWarnings("FutureReturnValueIgnored") // A failed send fails the commit.
            public void sendOffsetsToTransaction(
                    Map<TopicPartition, OffsetAndMetadata> offsets, ConsumerGroupMetadata group) {
                Map<TopicPartition, OffsetAndMetadata> committed = halt.holdBack(offsets);
                kept.records(committed).forEach(this::send);
                super.sendOffsetsToTransaction(committed, group);
            }
        };
    }

    @Override
    public Admin getAdmin(Map<String, Object> config) {
        return Admin.create(config);
    }

    @Override
    public Consumer<byte[], byte[]> getConsumer(Map<String, Object> config) {
        return new BoundedConsumer(config);
    }

    @Override
    public Consumer<byte[], byte[]> getRestoreConsumer(Map<String, Object> config) {
        return getConsumer(config);
    }

    @Override
    public Consumer<byte[], byte[]> getGlobalConsumer(Map<String, Object> config) {
        return getConsumer(config);
    }
}
