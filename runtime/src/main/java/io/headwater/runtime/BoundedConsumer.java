package io.headwater.runtime;

import java.time.Duration;
import java.util.Map;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.errors.SerializationException;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.apache.kafka.common.serialization.Deserializer;
import org.jspecify.annotations.Nullable;

/**
 * A consumer whose polls end after a few megabytes. Kafka bounds a fetch by its compressed size and a poll by a count, so
 * large rows that compress well would otherwise fill any heap.
 */
public final class BoundedConsumer extends KafkaConsumer<byte[], byte[]> {
    private static final int BYTES_PER_POLL = 4 << 20;

    private final Budget budget;

    public BoundedConsumer(Map<String, Object> settings) {
        this(settings, new Budget());
    }

    private BoundedConsumer(Map<String, Object> settings, Budget budget) {
        super(settings, new ByteArrayDeserializer(), budget);
        this.budget = budget;
    }

    @Override
    public ConsumerRecords<byte[], byte[]> poll(Duration timeout) {
        budget.spent = 0;
        return super.poll(timeout);
    }

    /** When a deserializer fails, a poll that has records returns those, and the next poll tries the record again. */
    private static final class Budget implements Deserializer<byte[]> {
        long spent;

        @Override
        public byte @Nullable [] deserialize(String topic, byte @Nullable [] value) {
            if (spent >= BYTES_PER_POLL) {
                throw new SerializationException("This poll has enough bytes; the record comes with the next");
            }
            spent += value == null ? 0 : value.length;
            return value;
        }
    }
}
