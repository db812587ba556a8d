package io.headwater.lineage.walk;

import io.headwater.lineage.graph.Dataset;
import io.headwater.lineage.graph.View;
import java.util.ArrayDeque;
import java.util.HashSet;
import java.util.Queue;
import java.util.Set;

/** Follows one column breadth first. */
public final class ColumnWalk {
    private record Way(Place place, Direction direction) {}

    private record Step(Way way, int passed) {}

    private ColumnWalk() {}

    /** With {@code filters}, columns that only decide which rows pass are followed too. */
    public static Subgraph from(View view, Place start, Bounds bounds, boolean filters) {
        Columns columns = new Columns(view);
        Subgraph graph = new Subgraph(bounds.limit());
        Set<Hop> hops = graph.followColumns();
        graph.admit(start.dataset());
        Queue<Step> queue = new ArrayDeque<>();
        Set<Way> reached = new HashSet<>();
        for (Direction direction : bounds.directions()) {
            reached.add(new Way(start, direction));
            queue.add(new Step(new Way(start, direction), 0));
        }
        while (!queue.isEmpty() && queue.element().passed < bounds.depth()) {
            Step step = queue.remove();
            Direction direction = step.way.direction;
            Dataset near = step.way.place.dataset();
            String column = step.way.place.column();
            boolean down = direction == Direction.DOWNSTREAM;
            for (Hop hop : down ? columns.from(near, column) : columns.into(near, column)) {
                if ((hop.decidesRows() && !filters) || !graph.admit(hop.service())) {
                    continue;
                }
                graph.connect(near, hop.service(), direction);
                Dataset far = down ? hop.to() : hop.from();
                if (far != null && graph.admit(far)) {
                    graph.connect(hop.service(), far, direction);
                    hops.add(hop);
                    Way next = new Way(
                            new Place(
                                    far,
                                    down ? hop.link().toColumn() : hop.link().fromColumn()),
                            direction);
                    if (!(down && hop.decidesRows()) && reached.add(next)) {
                        queue.add(new Step(next, step.passed + 1));
                    }
                }
            }
        }
        return graph;
    }
}
