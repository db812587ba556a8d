package io.headwater.feeds;

import io.headwater.runtime.BoundedConsumer;
import io.headwater.runtime.PassingFault;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashSet;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.apache.kafka.clients.consumer.CloseOptions;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.clients.consumer.OffsetOutOfRangeException;
import org.apache.kafka.common.TopicPartition;

/** Reads pages that lie before the head of their log, with a few consumers. Safe for as many threads as it was told of. */
final class Backlog implements AutoCloseable {
    private static final Duration PATIENCE = Duration.ofSeconds(30);
    private static final int PARTITIONS_A_READER = 4;

    /** After a page this heavy, what has been fetched ahead may be as large, and is not kept. */
    private static final long HEAVY_PAGE = 6 << 20;

    private final Supplier<BoundedConsumer> consumers;
    private final Pages pages;
    private final Deque<Reader> idle = new ArrayDeque<>();
    private int unmade;
    private volatile boolean closed;

    /** A paused partition keeps what was fetched ahead, so a reader stays with those that it read last. */
    private record Reader(BoundedConsumer consumer, Map<PartitionLog, Long> positions) {}

    Backlog(Supplier<BoundedConsumer> consumers, Pages pages, int threads) {
        this.consumers = consumers;
        this.pages = pages;
        this.unmade = threads;
    }

    Page read(PartitionLog log, long offset) {
        Reader reader = borrow(log, offset);
        try {
            turnTo(reader, log, offset);
            Page page = poll(reader.consumer, log, offset);
            if (page.weight < HEAVY_PAGE) {
                reader.positions.put(log, page.next);
            }
            return page;
        } catch (OffsetOutOfRangeException e) {
            throw Gone.expired(log.partition, offset);
        } finally {
            giveBack(reader);
        }
    }

    @Override
    public synchronized void close() {
        closed = true;
        while (!idle.isEmpty()) {
            idle.remove().consumer.close(CloseOptions.timeout(Duration.ZERO));
        }
    }

    private synchronized Reader borrow(PartitionLog log, long offset) {
        for (Iterator<Reader> readers = idle.iterator(); readers.hasNext(); ) {
            Reader reader = readers.next();
            if (reader.positions.getOrDefault(log, -1L) == offset) {
                readers.remove();
                return reader;
            }
        }
        if (unmade <= 0 && !idle.isEmpty()) {
            return idle.remove();
        }
        Reader reader = new Reader(consumers.get(), new LinkedHashMap<>());
        unmade--;
        return reader;
    }

    private synchronized void giveBack(Reader reader) {
        idle.add(reader);
        if (closed) {
            close();
        }
    }

    private static void turnTo(Reader reader, PartitionLog log, long offset) {
        Long position = reader.positions.remove(log);
        reader.positions.keySet().removeIf(other -> other.readers.isEmpty() || other.partition.equals(log.partition));
        if (reader.positions.size() == PARTITIONS_A_READER) {
            reader.positions.remove(reader.positions.keySet().iterator().next());
        }
        Set<TopicPartition> others =
                reader.positions.keySet().stream().map(other -> other.partition).collect(Collectors.toSet());
        Set<TopicPartition> all = new HashSet<>(others);
        all.add(log.partition);
        reader.consumer.assign(all);
        reader.consumer.pause(others);
        reader.consumer.resume(List.of(log.partition));
        if (position == null || position != offset) {
            reader.consumer.seek(log.partition, offset);
        }
    }

    private Page poll(BoundedConsumer consumer, PartitionLog log, long offset) {
        long deadline = System.nanoTime() + PATIENCE.toNanos();
        while (!closed && System.nanoTime() - deadline < 0) {
            log.throwIfFailed();
            ConsumerRecords<byte[], byte[]> records = consumer.poll(Duration.ofMillis(200));
            long next = consumer.position(log.partition);
            if (next > offset) {
                return pages.of(log, offset, next, records.records(log.partition));
            }
        }
        throw new PassingFault("Cannot read " + log.partition.topic() + ": Kafka does not answer.");
    }
}
