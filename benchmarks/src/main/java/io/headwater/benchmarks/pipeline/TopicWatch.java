package io.headwater.benchmarks.pipeline;

import io.headwater.benchmarks.BrokerProcess;
import io.headwater.benchmarks.Child;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.TopicPartition;

/**
 * Finds when a topic's last row was committed. While the writer works, it only notes the committed end offsets. These
 * count marks and transaction markers too, so a moment after they have grown enough it reads the topic, counts the
 * rows, and looks up the first note that covers the last of them.
 */
final class TopicWatch implements AutoCloseable {
    /** Reading takes processor time from a writer that may have a last few rows to commit. */
    private static final Duration GRACE = Duration.ofSeconds(1);

    private record Note(Duration age, Map<TopicPartition, Long> ends) {}

    private final KafkaConsumer<byte[], byte[]> consumer;
    private final String topic;
    private final Predicate<byte[]> isRow;
    private final Map<TopicPartition, Long> starts;
    private final List<Note> notes = new ArrayList<>();
    private final Map<TopicPartition, Long> lastRows = new HashMap<>();
    private List<TopicPartition> partitions = List.of();
    private Duration countAt = Duration.ZERO;
    private long counted;

    /** Ignores what the topic holds already. It need not exist yet. */
    TopicWatch(BrokerProcess broker, String topic, Predicate<byte[]> isRow) {
        this.consumer = broker.consumer(Map.of("allow.auto.create.topics", false, "retry.backoff.ms", 10));
        this.topic = topic;
        this.isRow = isRow;
        this.starts = ends();
    }

    /** The writer's age when exactly this many rows had been committed. */
    Duration awaitRows(long rows, Child writer) {
        writer.await(() -> {
            Map<TopicPartition, Long> ends = ends();
            notes.add(new Note(writer.age(), ends));
            if (sum(ends) - sum(starts) < rows) {
                countAt = writer.age().plus(GRACE);
            } else if (writer.age().compareTo(countAt) >= 0) {
                countUpTo(ends);
            }
            return counted >= rows;
        });
        if (counted != rows) {
            throw writer.failure("wrote " + counted + " rows in place of " + rows);
        }
        Map<TopicPartition, Long> ends = ends();
        notes.add(new Note(writer.age(), ends));
        return notes.stream()
                .filter(note -> lastRows.entrySet().stream()
                        .allMatch(last -> note.ends().getOrDefault(last.getKey(), 0L) > last.getValue()))
                .findFirst()
                .orElseThrow()
                .age();
    }

    @Override
    public void close() {
        consumer.close();
    }

    private Map<TopicPartition, Long> ends() {
        if (partitions.isEmpty()) {
            partitions = consumer.partitionsFor(topic).stream()
                    .map(info -> new TopicPartition(topic, info.partition()))
                    .toList();
        }
        return consumer.endOffsets(partitions);
    }

    private void countUpTo(Map<TopicPartition, Long> ends) {
        if (consumer.assignment().isEmpty()) {
            consumer.assign(partitions);
            partitions.forEach(partition -> consumer.seek(partition, starts.getOrDefault(partition, 0L)));
        }
        while (ends.entrySet().stream().anyMatch(end -> consumer.position(end.getKey()) < end.getValue())) {
            for (ConsumerRecord<byte[], byte[]> record : consumer.poll(Duration.ofMillis(50))) {
                if (record.key() != null && isRow.test(record.key())) {
                    counted++;
                    lastRows.put(new TopicPartition(topic, record.partition()), record.offset());
                }
            }
        }
    }

    private static long sum(Map<TopicPartition, Long> offsets) {
        return offsets.values().stream().mapToLong(Long::longValue).sum();
    }
}
