package io.headwater.lineage.graph;

import io.headwater.metadata.InstanceStatus;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** A service's live figures, which leave no history. */
final class Pulse {
    private static final int POINTS = 120;
    private static final long STEP_MILLIS = 5_000;

    final Map<String, InstanceStatus> statuses = new TreeMap<>();
    final Deque<Figures> series = new ArrayDeque<>();

    /** For an observed consumer group: whether it has members. */
    @Nullable
    Boolean hasMembers;

    void add(InstanceStatus status) {
        statuses.merge(status.instance().id(), status, (known, newer) -> known.time() > newer.time() ? known : newer);
        add(Figures.sum(
                status.time(),
                statuses.values().stream()
                        .filter(one -> one.liveAt(status.time()))
                        .toList()));
    }

    void add(Figures point) {
        long step = series.isEmpty() ? Long.MIN_VALUE : series.getLast().timeMillis() / STEP_MILLIS;
        if (point.timeMillis() / STEP_MILLIS < step) {
            return;
        }
        if (point.timeMillis() / STEP_MILLIS == step) {
            series.removeLast();
        } else if (series.size() == POINTS) {
            series.removeFirst();
        }
        series.addLast(point);
    }
}
