package io.headwater.wire;

import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Consumer;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.consumer.CloseOptions;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.TimeoutException;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.jspecify.annotations.Nullable;

/**
 * A small topic of one partition that holds state, and is read from its start. It connects when first used, and creates
 * the topic if it is missing. For one thread at a time.
 */
public final class Journal implements AutoCloseable {
    /** Longer than a Kafka transaction may stay open, since one that was left open holds back the reader. */
    private static final Duration PATIENCE = Duration.ofMinutes(2);

    private final Map<String, Object> kafka;
    private final TopicPartition partition;
    private final Map<String, String> topicSettings;
    private final Admin admin;
    private int replicas;
    private @Nullable KafkaConsumer<byte[], byte[]> consumer;
    private @Nullable KafkaProducer<byte[], byte[]> producer;
    private long next;
    private long written;

    /** Takes Kafka client settings, and an admin client that the caller closes. */
    public Journal(Map<String, Object> kafka, Admin admin, String topic, Map<String, String> topicSettings) {
        this.admin = admin;
        this.kafka = kafka;
        this.partition = new TopicPartition(topic, 0);
        this.topicSettings = topicSettings;
    }

    /** Creates the topic if it is missing. */
    public void ensure() {
        if (replicas == 0) {
            NewTopic topic = new NewTopic(partition.topic(), Optional.of(1), Optional.empty()).configs(topicSettings);
            replicas = Objects.requireNonNull(
                            Topics.ensure(admin, List.of(topic)).get(topic.name()))
                    .partitions()
                    .get(0)
                    .replicas()
                    .size();
        }
    }

    /**
     * Makes sure that the next read reaches the topic's true end. A broker that wakes from a stall may not know yet that
     * it has been replaced as leader, and then names an old end; but it cannot get a record acknowledged.
     *
     * @param key one that means nothing to readers, and is removed
     */
    public void findEnd(String key) {
        ensure();
        if (replicas > 1) {
            append(key, null);
        }
    }

    /** Gives the reader every committed record that was written before this call and has not been read yet. */
    public void readNew(Consumer<ConsumerRecord<byte[], byte[]>> reader) {
        ensure();
        long end = Math.max(
                written,
                Objects.requireNonNull(Topics.ends(admin, List.of(partition)).get(partition)));
        if (next >= end) {
            return;
        }
        KafkaConsumer<byte[], byte[]> records = consumer();
        records.seek(partition, next);
        long deadline = System.nanoTime() + PATIENCE.toNanos();
        while (next < end) {
            if (System.nanoTime() > deadline) {
                throw new TimeoutException("Cannot read " + partition.topic() + " to its end");
            }
            records.poll(Duration.ofMillis(10)).forEach(reader);
            next = records.position(partition);
        }
    }

    /** Returns once Kafka has the record. */
    public void append(String key, byte @Nullable [] value) {
        ensure();
        if (producer == null) {
            Map<String, Object> settings = new HashMap<>(kafka);
            settings.putAll(Map.of("acks", "all", "linger.ms", 0, "max.request.size", Topics.MAX_RECORD_BYTES));
            // A repeated entry is harmless, and idempotence would cost a round trip for a producer id.
            settings.put("enable.idempotence", false);
            producer = new KafkaProducer<>(settings, new ByteArraySerializer(), new ByteArraySerializer());
        }
        var entry = new ProducerRecord<>(partition.topic(), 0, key.getBytes(StandardCharsets.UTF_8), value);
        written = Topics.await(producer.send(entry)).offset() + 1;
    }

    @Override
    public void close() {
        if (producer != null) {
            producer.close(Duration.ZERO);
        }
        if (consumer != null) {
            consumer.close(CloseOptions.timeout(Duration.ZERO));
        }
    }

    private KafkaConsumer<byte[], byte[]> consumer() {
        if (consumer == null) {
            Map<String, Object> settings = new HashMap<>(kafka);
            settings.remove("group.id");
            settings.putAll(Map.of(
                    "isolation.level",
                    "read_committed",
                    "auto.offset.reset",
                    "earliest",
                    "enable.auto.commit",
                    false,
                    "fetch.min.bytes",
                    1,
                    "fetch.max.wait.ms",
                    5));
            consumer = new KafkaConsumer<>(settings, new ByteArrayDeserializer(), new ByteArrayDeserializer());
            consumer.assign(List.of(partition));
        }
        return consumer;
    }
}
