package io.headwater.feeds;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** The records of a partition from one offset to before another. Readers may keep it, since eviction empties it. */
final class Page {
    private static final int OVERHEAD = 200;

    final PartitionLog log;
    final long from;
    final long next;
    final long weight;
    private volatile @Nullable List<Entry> entries;

    Page(PartitionLog log, long from, long next, List<Entry> entries) {
        this.log = log;
        this.from = from;
        this.next = next;
        this.entries = entries;
        this.weight = OVERHEAD + entries.stream().mapToLong(Entry::weight).sum();
    }

    /** Null once it has been evicted. */
    @Nullable
    List<Entry> entries() {
        return entries;
    }

    void evict() {
        entries = null;
    }
}
