package io.headwater.lineage.graph;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Counts the datasets that exist. Taking it again looks only at those that have changed since. */
public final class Census {
    /**
     * The census as of one time.
     *
     * @param byKind leaves out internal topics
     * @param lastAltered holds the datasets whose schemas changed last
     */
    public record Result(Map<String, Integer> byKind, List<Dataset> lastAltered) {}

    private record Entry(@Nullable String kind, @Nullable Long alteredAt) {}

    private final Map<Spelling, Entry> entries = new HashMap<>();
    private final Map<String, Integer> byKind = new HashMap<>();
    private final NavigableMap<Long, Set<Spelling>> altered = new TreeMap<>();
    private Set<Spelling> changed = new HashSet<>();

    synchronized void changed(Spelling spelling) {
        changed.add(spelling);
    }

    synchronized Result take(View view, int leastAltered) {
        for (Spelling spelling : changed) {
            forget(spelling);
            count(view, spelling.node());
        }
        // A cleared set would keep its size, and cost as much to go through as at its fullest.
        changed = new HashSet<>();
        List<Dataset> last = new ArrayList<>();
        for (Set<Spelling> atOneTime : altered.descendingMap().values()) {
            if (last.size() >= leastAltered) {
                break;
            }
            atOneTime.forEach(spelling -> last.add(spelling.node()));
        }
        return new Result(Map.copyOf(byKind), last);
    }

    /** A dataset is entered under the head of its list of names, which stays while it takes in others. */
    private void count(View view, Dataset dataset) {
        Spelling head = dataset.spellings.get(0);
        forget(head);
        DatasetFacts facts = view.facts(dataset);
        if (!facts.exists()) {
            return;
        }
        int versions = facts.versions().size();
        Entry entry = new Entry(
                facts.internal() ? null : facts.kind(),
                versions < 2 ? null : facts.versions().get(versions - 1).time());
        entries.put(head, entry);
        if (entry.kind != null) {
            byKind.merge(entry.kind, 1, Integer::sum);
        }
        if (entry.alteredAt != null) {
            altered.computeIfAbsent(entry.alteredAt, unused -> new HashSet<>()).add(head);
        }
    }

    private void forget(Spelling spelling) {
        Entry entry = entries.remove(spelling);
        if (entry != null && entry.kind != null) {
            byKind.merge(entry.kind, -1, Integer::sum);
        }
        if (entry != null && entry.alteredAt != null) {
            altered.computeIfPresent(
                    entry.alteredAt, (time, all) -> all.remove(spelling) && all.isEmpty() ? null : all);
        }
    }
}
