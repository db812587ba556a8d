package io.headwater.operations.trace;

import io.headwater.rules.service.JudgedAt;
import io.headwater.runtime.Cluster;
import io.headwater.runtime.Stretch;
import io.headwater.schematypes.Change;
import io.headwater.wire.ChangeDeserializer;
import io.headwater.wire.UnreadableRecordException;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.Collection;
import java.util.Map;
import java.util.function.Function;
import java.util.function.Predicate;
import org.apache.kafka.clients.consumer.CloseOptions;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.header.Headers;
import org.apache.kafka.common.serialization.Deserializer;
import org.apache.kafka.common.utils.Utils;
import org.jspecify.annotations.Nullable;

/** Reads a partition for a few keys, and neither copies nor decodes the records of others. For one thread. */
final class Sieve implements AutoCloseable {
    /** Stands for the key of a record that is let through only to show how far the reading has come. */
    static final String SAMPLE = "";

    private static final int SAMPLED = 4096;

    /** Longer than a dead writer's transaction stays open. */
    private static final Duration PATIENCE = Duration.ofSeconds(45);

    private final KafkaConsumer<String, byte[]> consumer;
    private final ChangeDeserializer decoder;
    private String[] keys = {};
    private ByteBuffer[] keyBytes = {};
    private boolean skipsValue;
    private int others;

    Sieve(Cluster cluster, ChangeDeserializer decoder) {
        this.decoder = decoder;
        this.consumer = new KafkaConsumer<>(
                cluster.readerSettings(
                        "earliest",
                        Map.of("max.partition.fetch.bytes", 2 << 20),
                        Map.of("max.poll.records", SAMPLED, "fetch.max.wait.ms", 5)),
                new InPlace<>(this::key),
                new InPlace<>(this::value));
    }

    /**
     * Hands over the records with one of the keys, those without a key, and now and then a {@link #SAMPLE}, for as long
     * as the reader returns true.
     */
    void read(TopicPartition partition, long from, long to, Collection<String> wanted, Predicate<Found> reader) {
        keys = wanted.toArray(String[]::new);
        keyBytes = wanted.stream().map(StandardCharsets.UTF_8::encode).toArray(ByteBuffer[]::new);
        skipsValue = false;
        new Stretch(partition, from, to).read(consumer, PATIENCE, record -> {
            boolean through = record.key() != null || (record.serializedKeySize() < 0 && record.value() != null);
            return !through || reader.test(found(partition, record));
        });
    }

    @Override
    public void close() {
        consumer.close(CloseOptions.timeout(Duration.ZERO));
    }

    private @Nullable String key(ByteBuffer key) {
        skipsValue = false;
        for (int i = 0; i < keyBytes.length; i++) {
            if (keyBytes[i].equals(key)) {
                return keys[i];
            }
        }
        skipsValue = ++others % SAMPLED != 0;
        return skipsValue ? null : SAMPLE;
    }

    /** Kafka asks for the key first, unless there is none. */
    private byte @Nullable [] value(ByteBuffer value) {
        boolean skipped = skipsValue;
        skipsValue = false;
        return skipped ? null : Utils.toArray(value);
    }

    private Found found(TopicPartition partition, ConsumerRecord<String, byte[]> record) {
        Change change;
        try {
            change = decoder.deserialize(record.topic(), record.value());
        } catch (UnreadableRecordException e) {
            change = null;
        }
        return new Found(
                partition,
                record.offset(),
                record.key(),
                record.timestamp(),
                JudgedAt.in(record.headers()),
                change,
                record.value() == null);
    }

    /** Reads from the fetched bytes where they lie. */
    private static final class InPlace<T> implements Deserializer<T> {
        private final Function<ByteBuffer, @Nullable T> reader;

        InPlace(Function<ByteBuffer, @Nullable T> reader) {
            this.reader = reader;
        }

        @Override
        public @Nullable T deserialize(String topic, Headers headers, ByteBuffer data) {
            return reader.apply(data);
        }

        @Override
        public @Nullable T deserialize(String topic, byte[] data) {
            return reader.apply(ByteBuffer.wrap(data));
        }
    }
}
