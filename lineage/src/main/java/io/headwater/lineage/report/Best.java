package io.headwater.lineage.report;

import java.util.Comparator;
import java.util.List;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** The first few of many, without sorting the rest. Values that compare as equal count once. */
final class Best<T> {
    private final int limit;
    private final Comparator<? super T> order;
    private final TreeSet<T> kept;
    private @Nullable T worstOfFull;
    private boolean cut;

    Best(int limit, Comparator<? super T> order) {
        this.limit = limit;
        this.order = order;
        this.kept = new TreeSet<>(order);
    }

    boolean wants(T value) {
        return worstOfFull == null || order.compare(value, worstOfFull) < 0;
    }

    void offer(T value) {
        if (!wants(value)) {
            cut = true;
        } else if (kept.add(value) && kept.size() >= limit) {
            if (kept.size() > limit) {
                kept.pollLast();
                cut = true;
            }
            worstOfFull = kept.last();
        }
    }

    boolean cut() {
        return cut;
    }

    List<T> inOrder() {
        return List.copyOf(kept);
    }
}
