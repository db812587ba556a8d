package io.headwater.rules.service;

import io.headwater.runtime.Cluster;
import io.headwater.runtime.Every;
import io.headwater.runtime.PassingFault;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;

/** Reads committed records from chosen places, in no consumer group. For one thread. */
final class Reader implements AutoCloseable {
    private static final Duration POLL = Duration.ofMillis(20);

    /** A transaction that is open at the end holds a reader back until it is finished or times out. */
    private static final Duration PATIENCE = Duration.ofSeconds(90);

    private final KafkaConsumer<byte[], byte[]> consumer;

    Reader(Cluster cluster) {
        consumer = new KafkaConsumer<>(
                cluster.settings(
                        Map.of("max.poll.records", 10_000),
                        Map.of(
                                "isolation.level",
                                "read_committed",
                                "enable.auto.commit",
                                false,
                                "auto.offset.reset",
                                "none",
                                "fetch.max.wait.ms",
                                5)),
                new ByteArrayDeserializer(),
                new ByteArrayDeserializer());
    }

    /**
     * Hands over the records from one offset up to another, for as long as {@code wanted} returns true.
     *
     * @return whether it reached the end
     */
    boolean read(TopicPartition partition, long from, long to, Predicate<ConsumerRecord<byte[], byte[]>> wanted) {
        if (from >= to) {
            return true;
        }
        consumer.assign(List.of(partition));
        consumer.seek(partition, from);
        Every stuck = new Every(PATIENCE).restart();
        for (long position = from; position < to; ) {
            for (ConsumerRecord<byte[], byte[]> record : consumer.poll(POLL)) {
                if (record.offset() < to && !wanted.test(record)) {
                    return false;
                }
            }
            if (consumer.position(partition) > position) {
                position = consumer.position(partition);
                stuck.restart();
            } else if (stuck.due()) {
                throw new PassingFault("Cannot read " + partition + " past offset " + position
                        + ": its broker does not answer, or a transaction stays open.");
            }
        }
        return true;
    }

    @Override
    public void close() {
        consumer.close(org.apache.kafka.clients.consumer.CloseOptions.timeout(Duration.ZERO));
    }
}
