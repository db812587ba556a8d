package io.headwater.runtime;

import java.time.Duration;
import java.util.List;
import java.util.function.Predicate;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.TopicPartition;

/** A partition from one offset up to, but without, another. */
public record Stretch(TopicPartition partition, long from, long to) {
    private static final Duration POLL = Duration.ofMillis(20);

    /**
     * Hands over its records for as long as the reader returns true.
     *
     * @param patience how long it may get no further, as behind a transaction that is still open
     * @return whether it reached the end
     */
    public <K, V> boolean read(Consumer<K, V> consumer, Duration patience, Predicate<ConsumerRecord<K, V>> reader) {
        if (from >= to) {
            return true;
        }
        consumer.assign(List.of(partition));
        consumer.seek(partition, from);
        Every stuck = new Every(patience).restart();
        for (long position = from; position < to; ) {
            for (ConsumerRecord<K, V> record : consumer.poll(POLL).records(partition)) {
                if (record.offset() < to && !reader.test(record)) {
                    return false;
                }
            }
            if (consumer.position(partition) > position) {
                position = consumer.position(partition);
                stuck.restart();
            } else if (stuck.due()) {
                throw new PassingFault("Cannot read " + partition + " past offset " + position
                        + ": its broker does not answer, or a transaction stays open. Try again.");
            }
        }
        return true;
    }
}
