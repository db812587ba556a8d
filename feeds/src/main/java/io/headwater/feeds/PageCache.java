package io.headwater.feeds;

import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** The pages that were used last, up to a number of bytes, for all clients of a server. Safe for many threads. */
final class PageCache {
    private final long capacity;
    private final Map<PartitionLog, NavigableMap<Long, Page>> byLog = new HashMap<>();
    private final Set<Page> byUse = new LinkedHashSet<>();
    private long weight;

    PageCache(long capacity) {
        this.capacity = capacity;
    }

    /** A page that covers the offset. */
    synchronized @Nullable Page find(PartitionLog log, long offset) {
        Map.Entry<Long, Page> floor =
                byLog.getOrDefault(log, Collections.emptyNavigableMap()).floorEntry(offset);
        if (floor == null || floor.getValue().next <= offset) {
            return null;
        }
        byUse.remove(floor.getValue());
        byUse.add(floor.getValue());
        return floor.getValue();
    }

    /** The newest page stays, however large. */
    synchronized void add(Page page) {
        Page replaced =
                byLog.getOrDefault(page.log, Collections.emptyNavigableMap()).get(page.from);
        if (replaced != null) {
            remove(replaced);
        }
        while (!byUse.isEmpty() && weight + page.weight > capacity) {
            remove(byUse.iterator().next());
        }
        byLog.computeIfAbsent(page.log, log -> new TreeMap<>()).put(page.from, page);
        byUse.add(page);
        weight += page.weight;
    }

    synchronized void forget(PartitionLog log) {
        List.copyOf(byLog.getOrDefault(log, Collections.emptyNavigableMap()).values())
                .forEach(this::remove);
    }

    synchronized void remove(Page page) {
        if (!byUse.remove(page)) {
            return;
        }
        NavigableMap<Long, Page> pages = Objects.requireNonNull(byLog.get(page.log));
        pages.remove(page.from);
        if (pages.isEmpty()) {
            byLog.remove(page.log);
        }
        weight -= page.weight;
        page.evict();
    }
}
