package io.headwater.feeds;

import io.headwater.runtime.BoundedConsumer;
import io.headwater.runtime.Cluster;
import io.headwater.schematypes.Change;
import io.headwater.wire.Topics;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.ListOffsetsOptions;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.common.IsolationLevel;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.Uuid;

/**
 * The partitions that a server's clients read. A record is fetched and turned into JSON once for all clients near it, and
 * a client holds no more than its offsets. Safe for many threads.
 */
final class Logs implements AutoCloseable {
    private static final int RECORDS_A_PAGE = 1000;

    private final Cluster cluster;
    private final Pages pages;
    private final PageCache cache;
    private final Backlog backlog;
    private final Tail tail;
    private final Map<TopicPartition, PartitionLog> open = new HashMap<>();
    private final Object[] loading = Stream.generate(Object::new).limit(64).toArray();

    /** Takes the number of threads that will call {@link #page}. */
    Logs(Cluster cluster, long cacheBytes, int threads) {
        this.cluster = cluster;
        this.pages = new Pages(cluster.registry());
        this.cache = new PageCache(cacheBytes);
        this.backlog = new Backlog(() -> consumer(5), pages, threads);
        this.tail = new Tail(() -> consumer(100), cluster.admin(), pages, cache);
    }

    /** Has the reader woken whenever one of these partitions, given with their topics' ids, grows or fails. */
    List<PartitionLog> acquire(Map<TopicPartition, Uuid> partitions, Runnable reader) {
        Map<TopicPartition, OffsetSpec> request = new HashMap<>();
        partitions.keySet().forEach(partition -> request.put(partition, OffsetSpec.latest()));
        var heads = Topics.await(cluster.admin()
                .listOffsets(request, new ListOffsetsOptions(IsolationLevel.READ_COMMITTED))
                .all());
        List<PartitionLog> logs = new ArrayList<>();
        synchronized (this) {
            partitions.forEach((partition, topicId) -> {
                PartitionLog log = open.get(partition);
                if (log != null && !log.topicId.equals(topicId)) {
                    log.fail(Gone.replaced(partition.topic()));
                }
                if (log == null || log.failed()) {
                    log = new PartitionLog(
                            partition,
                            topicId,
                            Objects.requireNonNull(heads.get(partition)).offset());
                    open.put(partition, log);
                }
                log.readers.add(reader);
                logs.add(log);
            });
            tail.follow(open.values());
        }
        return logs;
    }

    synchronized void release(List<PartitionLog> logs, Runnable reader) {
        for (PartitionLog log : logs) {
            log.readers.remove(reader);
            if (log.readers.isEmpty()) {
                open.remove(log.partition, log);
                cache.forget(log);
            }
        }
        tail.follow(open.values());
    }

    /** A page that covers an offset before the log's head. */
    Page page(PartitionLog log, long offset) {
        Page page = cache.find(log, offset);
        if (page != null) {
            return page;
        }
        // Clients that began together ask for the same page together.
        synchronized (loading[Math.floorMod(Objects.hash(log.partition, offset), loading.length)]) {
            page = cache.find(log, offset);
            if (page == null) {
                log.throwIfFailed();
                page = backlog.read(log, offset);
                PartitionLog.confirm(cluster.admin(), List.of(log));
                log.throwIfFailed();
                cache.add(page);
            }
            return page;
        }
    }

    /** A log's only reader drops the pages behind it, which spares the garbage collector from copying them. */
    void leave(Page page) {
        if (page.log.readers.size() == 1) {
            cache.remove(page);
        }
    }

    /** The offset of the oldest record that is still kept. */
    long beginning(PartitionLog log) {
        return Objects.requireNonNull(
                Topics.beginnings(cluster.admin(), List.of(log.partition)).get(log.partition));
    }

    Change change(Entry entry) {
        return pages.change(entry);
    }

    @Override
    public void close() {
        tail.close();
        backlog.close();
    }

    private BoundedConsumer consumer(int waitMillis) {
        Map<String, Object> onePage = Map.of(
                "fetch.min.bytes",
                1,
                "fetch.max.wait.ms",
                waitMillis,
                "fetch.max.bytes",
                4 << 20,
                "max.partition.fetch.bytes",
                1 << 20,
                "max.poll.records",
                RECORDS_A_PAGE);
        return new BoundedConsumer(cluster.readerSettings("none", Map.of(), onePage));
    }
}
