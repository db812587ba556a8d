package io.headwater.loaders;

import java.util.HashMap;
import java.util.Map;
import org.apache.kafka.common.TopicPartition;

/** Times the partitions whose records wait while the target takes none, as behind a lock. They may be read all the while. */
final class Standstills {
    private record Standstill(long offset, long sinceNanos) {}

    private final Map<TopicPartition, Standstill> standing = new HashMap<>();

    /** For how long each call has found records waiting behind this committed offset. */
    long millis(TopicPartition partition, long committed, long waiting) {
        if (waiting <= 0) {
            standing.remove(partition);
            return 0;
        }
        long now = System.nanoTime();
        Standstill standstill = standing.merge(
                partition, new Standstill(committed, now), (known, seen) -> known.offset == committed ? known : seen);
        return (now - standstill.sinceNanos) / 1_000_000;
    }
}
