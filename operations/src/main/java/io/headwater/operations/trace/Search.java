package io.headwater.operations.trace;

import io.headwater.runtime.Cluster;
import io.headwater.wire.ChangeDeserializer;
import io.headwater.wire.Topics;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.ListOffsetsOptions;
import org.apache.kafka.clients.admin.ListOffsetsResult.ListOffsetsResultInfo;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.clients.admin.TopicDescription;
import org.apache.kafka.common.IsolationLevel;
import org.apache.kafka.common.TopicPartition;

/** Finds a key's records for one trace. Kafka has no index by key, so it reads: newest first, on several threads. */
final class Search implements AutoCloseable {
    /** After this, a scan begins no further chunk. */
    private static final Duration LONGEST = Duration.ofSeconds(60);

    private static final long CHUNK = 500_000;
    private static final int THREADS = Math.min(8, Runtime.getRuntime().availableProcessors());

    private final Cluster cluster;
    private final ChangeDeserializer decoder;
    private final long deadline = System.nanoTime() + LONGEST.toNanos();
    private final Map<String, Optional<TopicDescription>> topics = new HashMap<>();
    private final Queue<Sieve> idle = new ConcurrentLinkedQueue<>();
    private final ExecutorService threads = Executors.newFixedThreadPool(THREADS);

    /** The offsets from one up to another. */
    record Span(TopicPartition partition, long from, long to) {}

    /**
     * What a scan found, oldest first.
     *
     * @param offsets how many it read, at the end of the span
     * @param whole whether that is all of the span
     */
    record Result(List<Found> found, long offsets, boolean whole) {}

    Search(Cluster cluster) {
        this.cluster = cluster;
        this.decoder = new ChangeDeserializer(cluster.registry());
    }

    /** What can be read without waiting for an open transaction. */
    Span stable(TopicPartition partition) {
        return new Span(
                partition,
                offset(partition, OffsetSpec.earliest(), IsolationLevel.READ_COMMITTED)
                        .offset(),
                offset(partition, OffsetSpec.latest(), IsolationLevel.READ_COMMITTED)
                        .offset());
    }

    /** All that has been written from the first record of this time or later. A commit may show only a moment after. */
    Span since(TopicPartition partition, long timestamp) {
        long end = offset(partition, OffsetSpec.latest(), IsolationLevel.READ_UNCOMMITTED)
                .offset();
        long first = first(partition, timestamp).offset();
        return new Span(partition, first < 0 ? end : first, end);
    }

    /** The timestamp of the first record that the partition still holds. */
    Optional<Long> oldest(TopicPartition partition) {
        ListOffsetsResultInfo first = first(partition, 0);
        return first.offset() < 0 ? Optional.empty() : Optional.of(first.timestamp());
    }

    /** Empty for a topic that has been deleted. */
    Optional<TopicDescription> topic(String name) {
        return topics.computeIfAbsent(
                name,
                unused -> Optional.ofNullable(
                        Topics.describe(cluster.admin(), List.of(name)).get(name)));
    }

    /** Reads a span from its start, as {@link Sieve#read} does. */
    void read(Span span, Collection<String> keys, Predicate<Found> reader) {
        if (span.from >= span.to) {
            return;
        }
        Sieve sieve = Optional.ofNullable(idle.poll()).orElseGet(() -> new Sieve(cluster, decoder));
        try {
            sieve.read(span.partition, span.from, span.to, keys, reader);
        } finally {
            idle.add(sieve);
        }
    }

    /** The wanted records of a span: all, or the newest, once more than {@code enough} have a key. */
    Result scan(Span span, Collection<String> keys, Predicate<Found> wanted, int enough) {
        Queue<Future<List<Found>>> running = new ArrayDeque<>();
        List<Found> found = new ArrayList<>();
        long next = span.to;
        while (true) {
            boolean goesOn = next > span.from && keyed(found) <= enough && System.nanoTime() < deadline;
            if (goesOn && running.size() <= THREADS) {
                Span chunk = new Span(span.partition, Math.max(span.from, next - CHUNK), next);
                running.add(threads.submit(() -> newest(chunk, keys, wanted, enough)));
                next = chunk.from;
            } else if (running.isEmpty()) {
                break;
            } else {
                found.addAll(Topics.await(running.remove()));
            }
        }
        found.sort(Comparator.comparingLong(Found::offset));
        return new Result(found, span.to - next, next <= span.from);
    }

    @Override
    public void close() {
        threads.shutdownNow();
        try {
            var unused = threads.awaitTermination(10, TimeUnit.SECONDS);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
        Stream.generate(idle::poll).takeWhile(sieve -> sieve != null).forEach(Sieve::close);
    }

    /** A row that changes all the time must not fill the heap. */
    private List<Found> newest(Span chunk, Collection<String> keys, Predicate<Found> wanted, int enough) {
        List<Found> found = new ArrayList<>();
        read(chunk, keys, record -> {
            if (!Sieve.SAMPLE.equals(record.key()) && wanted.test(record)) {
                found.add(record);
                while (record.key() != null && found.size() > enough && keyed(found) - 1 > enough) {
                    found.remove(0);
                }
            }
            return true;
        });
        return found;
    }

    private static long keyed(List<Found> found) {
        return found.stream().filter(record -> record.key() != null).count();
    }

    private ListOffsetsResultInfo first(TopicPartition partition, long timestamp) {
        return offset(partition, OffsetSpec.forTimestamp(timestamp), IsolationLevel.READ_UNCOMMITTED);
    }

    /** Kafka's client would wait a minute for a partition that is not there. Here it is empty. */
    private ListOffsetsResultInfo offset(TopicPartition partition, OffsetSpec spec, IsolationLevel level) {
        if (topic(partition.topic()).map(topic -> topic.partitions().size()).orElse(0) <= partition.partition()) {
            return new ListOffsetsResultInfo(-1, -1, Optional.empty());
        }
        return Topics.await(cluster.admin()
                .listOffsets(Map.of(partition, spec), new ListOffsetsOptions(level))
                .partitionResult(partition));
    }
}
