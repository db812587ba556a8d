package io.headwater.lineage.walk;

import io.headwater.lineage.graph.Dataset;
import io.headwater.lineage.graph.Node;
import io.headwater.lineage.graph.Route;
import io.headwater.lineage.graph.Service;
import io.headwater.lineage.graph.View;
import io.headwater.lineage.graph.Wiring;
import java.util.ArrayDeque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Walks datasets and services breadth first, along declared routes, without turning round. */
public final class Walk {
    private record Step(Dataset dataset, Direction direction, int passed) {}

    private record Side(Node node, Direction direction) {}

    private final View view;
    private final Bounds bounds;
    private final Subgraph graph;
    private final Queue<Step> queue = new ArrayDeque<>();
    private final Set<Side> reached = new HashSet<>();
    private final Map<Side, Integer> taken = new HashMap<>();
    /** Where all inputs feed all outputs the lists are shared, and going through each once keeps the walk linear. */
    private final IdentityHashMap<List<?>, Service> listsDone = new IdentityHashMap<>();

    private Walk(View view, Bounds bounds) {
        this.view = view;
        this.bounds = bounds;
        this.graph = new Subgraph(bounds.limit());
    }

    /** From a service, {@code via} keeps the walk to the routes that touch that dataset. The start is not counted as passed. */
    public static Subgraph from(View view, Node start, @Nullable Dataset via, Bounds bounds) {
        Walk walk = new Walk(view, bounds);
        walk.graph.admit(start);
        for (Direction direction : view.exists(start) ? bounds.directions() : List.<Direction>of()) {
            if (start instanceof Dataset dataset) {
                walk.reach(dataset, direction, 0);
            } else {
                Service service = (Service) start;
                List<Route> routes = view.wiring(service).routes().stream()
                        .filter(route -> via == null
                                || via.equals(route.output())
                                || route.inputs().contains(via))
                        .toList();
                walk.pass(service, routes, direction, 0);
            }
        }
        while (!walk.queue.isEmpty()) {
            walk.leave(walk.queue.remove());
        }
        return walk.graph;
    }

    private void reach(Dataset dataset, Direction direction, int passed) {
        if (reached.add(new Side(dataset, direction)) && passed < bounds.depth()) {
            queue.add(new Step(dataset, direction, passed));
        }
    }

    private void leave(Step step) {
        boolean down = step.direction == Direction.DOWNSTREAM;
        for (Service service : down ? view.everReading(step.dataset) : view.everWriting(step.dataset)) {
            Wiring wiring = view.wiring(service);
            List<Route> routes = down ? wiring.from(step.dataset) : wiring.into(step.dataset);
            if (!routes.isEmpty() && take(step.dataset, service, step.direction)) {
                pass(service, routes, step.direction, step.passed + 1);
            }
        }
    }

    private void pass(Service service, List<Route> routes, Direction direction, int passed) {
        if (direction == Direction.UPSTREAM) {
            for (Route route : routes) {
                if (isFirstTime(route.inputs(), service)) {
                    route.inputs().forEach(input -> arrive(service, input, direction, passed));
                }
            }
        } else if (isFirstTime(routes, service)) {
            for (Route route : routes) {
                if (route.output() != null) {
                    arrive(service, route.output(), direction, passed);
                }
            }
        }
    }

    private boolean isFirstTime(List<?> list, Service service) {
        return list.size() < 2 || !service.equals(listsDone.put(list, service));
    }

    private void arrive(Service service, Dataset dataset, Direction direction, int passed) {
        if (view.exists(dataset) && take(service, dataset, direction)) {
            reach(dataset, direction, passed);
        }
    }

    private boolean take(Node near, Node far, Direction direction) {
        boolean counted = bounds.fanout() < bounds.limit() && !graph.nodes().contains(far);
        if (counted && taken.merge(new Side(near, direction), 1, Integer::sum) > bounds.fanout()) {
            graph.leaveOut();
            return false;
        }
        if (!graph.admit(far)) {
            return false;
        }
        graph.connect(near, far, direction);
        return true;
    }
}
