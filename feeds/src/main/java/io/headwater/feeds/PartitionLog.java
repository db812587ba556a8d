package io.headwater.feeds;

import io.headwater.wire.Topics;
import java.time.Duration;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.TopicDescription;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.Uuid;
import org.jspecify.annotations.Nullable;

/** A partition of one incarnation of a topic, for as long as any client reads it. Safe for many threads. */
final class PartitionLog {
    /** No topic is deleted, created, written to and found by a consumer this quickly. */
    private static final long TRUSTED_NANOS = Duration.ofMillis(100).toNanos();

    final TopicPartition partition;
    final Uuid topicId;
    final Set<Runnable> readers = ConcurrentHashMap.newKeySet();
    private volatile long head;
    private volatile long confirmed = System.nanoTime() - TRUSTED_NANOS;
    private volatile @Nullable RuntimeException fault;

    PartitionLog(TopicPartition partition, Uuid topicId, long head) {
        this.partition = partition;
        this.topicId = topicId;
        this.head = head;
    }

    /** A consumer goes by a topic's name. This fails those of the logs whose name now stands for another topic. */
    static void confirm(Admin admin, Collection<PartitionLog> logs) {
        long now = System.nanoTime();
        List<PartitionLog> doubted = logs.stream()
                .filter(log -> now - log.confirmed >= TRUSTED_NANOS)
                .toList();
        if (doubted.isEmpty()) {
            return;
        }
        Map<String, TopicDescription> topics = Topics.describe(
                admin,
                doubted.stream().map(log -> log.partition.topic()).distinct().toList());
        for (PartitionLog log : doubted) {
            TopicDescription topic = topics.get(log.partition.topic());
            if (topic == null || !topic.topicId().equals(log.topicId)) {
                log.fail(Gone.replaced(log.partition.topic()));
            }
            log.confirmed = now;
        }
    }

    /** All before this offset is committed or aborted, so reading it never waits. */
    long head() {
        return head;
    }

    void advance(long offset) {
        head = offset;
        readers.forEach(Runnable::run);
    }

    void fail(RuntimeException cause) {
        if (fault == null) {
            fault = cause;
        }
        readers.forEach(Runnable::run);
    }

    boolean failed() {
        return fault != null;
    }

    void throwIfFailed() {
        RuntimeException cause = fault;
        if (cause != null) {
            throw cause;
        }
    }
}
