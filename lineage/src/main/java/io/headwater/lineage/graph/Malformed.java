package io.headwater.lineage.graph;

import io.headwater.lineage.event.Occasion;
import io.headwater.lineage.event.Occasion.Phase;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Objects;
import java.util.TreeSet;

/** The records on the metadata topic that are no events: how many, and the newest. */
public final class Malformed {
    private static final int KEPT = 20;

    public record Entry(long time, int partition, long offset, String problem) {
        public Occasion asOccasion() {
            return new Occasion(time, partition + "/" + offset, Phase.UNSAID, null, null, problem);
        }
    }

    private final NavigableSet<Entry> recent = new TreeSet<>(Comparator.comparingLong(Entry::time)
            .thenComparingInt(Entry::partition)
            .thenComparingLong(Entry::offset));
    private final Map<Integer, Long> lastOffsets = new HashMap<>();
    private long count;

    /** The fold reads each partition in order, so an offset that does not rise is a repeat. */
    void add(Occasion occasion) {
        String[] place = occasion.run().split("/", 2);
        Entry entry = new Entry(
                occasion.time(),
                Integer.parseInt(place[0]),
                Long.parseLong(place[1]),
                Objects.requireNonNull(occasion.error()));
        if (entry.offset > lastOffsets.getOrDefault(entry.partition, -1L)) {
            lastOffsets.put(entry.partition, entry.offset);
            count++;
            recent.add(entry);
            if (recent.size() > KEPT) {
                recent.pollFirst();
            }
        }
    }

    public long count() {
        return count;
    }

    public List<Entry> newestFirst() {
        return List.copyOf(recent.descendingSet());
    }
}
