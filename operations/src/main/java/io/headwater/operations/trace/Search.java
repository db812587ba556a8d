package io.headwater.operations.trace;

import static java.util.Objects.requireNonNull;

import io.headwater.runtime.Cluster;
import io.headwater.wire.ChangeDeserializer;
import io.headwater.wire.Topics;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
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
        long end =
                requireNonNull(Topics.ends(cluster.admin(), List.of(partition)).get(partition));
        long first = offset(partition, OffsetSpec.forTimestamp(timestamp), IsolationLevel.READ_UNCOMMITTED)
                .offset();
        return new Span(partition, first < 0 ? end : first, end);
    }

    /** The timestamp of the first record that the partition still holds. */
    Optional<Long> oldest(TopicPartition partition) {
        ListOffsetsResultInfo first = offset(partition, OffsetSpec.forTimestamp(0), IsolationLevel.READ_UNCOMMITTED);
        return first.offset() < 0 ? Optional.empty() : Optional.of(first.timestamp());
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
        Queue<Future<List<Found>>> running = new ConcurrentLinkedQueue<>();
        List<Found> found = new ArrayList<>();
        long next = span.to;
        do {
            while (running.size() < THREADS
                    && next > span.from
                    && keyed(found) <= enough
                    && System.nanoTime() < deadline) {
                Span chunk = new Span(span.partition, Math.max(span.from, next - CHUNK), next);
                running.add(threads.submit(() -> newest(chunk, keys, wanted, enough)));
                next = chunk.from;
            }
            Optional.ofNullable(running.poll()).map(Topics::await).ifPresent(found::addAll);
        } while (!running.isEmpty() || (next > span.from && keyed(found) <= enough && System.nanoTime() < deadline));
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

    private ListOffsetsResultInfo offset(TopicPartition partition, OffsetSpec spec, IsolationLevel level) {
        return Topics.await(cluster.admin()
                .listOffsets(Map.of(partition, spec), new ListOffsetsOptions(level))
                .partitionResult(partition));
    }
}
