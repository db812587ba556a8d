package io.headwater.lineage.graph;

import io.headwater.lineage.event.Occasion;
import io.headwater.lineage.event.Occasion.Phase;
import io.headwater.lineage.event.Statement;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * The flows of a service whose instances send heartbeats. It has the union of what its live instances hold, and keeps
 * the flows of those that have gone until a live instance says otherwise.
 */
final class Instances {
    private static final class Instance {
        final Occasion first;
        final Map<String, Statement> held = new TreeMap<>();
        long lastTime;
        boolean observed;
        Phase phase = Phase.ACTIVE;

        @Nullable
        Set<String> all;

        Instance(Occasion first) {
            this.first = first;
        }
    }

    private final Map<String, Instance> instances = new LinkedHashMap<>();
    private final Set<Instance> live = new LinkedHashSet<>();
    /** Each flow's newest declaration, by any instance. */
    private final Map<String, Statement> kept = new TreeMap<>();

    void clear() {
        instances.clear();
        live.clear();
        kept.clear();
    }

    void clearIfAllEnded() {
        if (live.isEmpty()) {
            clear();
        }
    }

    /** Returns whether a flow may have gone or come back. */
    boolean accept(Occasion occasion, Statement statement) {
        if (statement.says() == Statement.Says.PRESENCE && !instances.containsKey(occasion.run())) {
            return false;
        }
        Instance instance = instances.computeIfAbsent(occasion.run(), unused -> new Instance(occasion));
        instance.lastTime = occasion.time();
        boolean cameBack = instance.phase == Phase.LOST;
        if (!instance.phase.isFinal()) {
            instance.phase = occasion.phase() == Phase.UNSAID ? Phase.ACTIVE : occasion.phase();
        }
        boolean changed = cameBack;
        if (statement.flow() != null) {
            String id = statement.flow().id();
            changed |= replaces(statement, instance.held.put(id, statement));
            changed |= replaces(statement, kept.put(id, statement));
        } else if (statement.holding() != null) {
            list(instance, statement.holding());
            changed = true;
        }
        if (instance.phase == Phase.ACTIVE) {
            live.add(instance);
        } else if (live.remove(instance)) {
            deferToLive();
            changed = true;
        }
        return changed;
    }

    List<Statement> flows() {
        List<Statement> flows = new ArrayList<>(kept.values());
        live.forEach(instance -> instance.held.forEach((id, flow) -> {
            if (!flow.equals(kept.get(id))) {
                flows.add(flow);
            }
        }));
        return flows;
    }

    List<ServiceFacts.Instance> summary() {
        return instances.values().stream()
                .map(one -> new ServiceFacts.Instance(one.first, one.lastTime, one.phase))
                .toList();
    }

    /** Flows are compared by their routes, since two instances may spell one dataset differently. */
    boolean disagree(Function<Statement, List<Route>> routesOf) {
        List<Instance> declaring =
                live.stream().filter(instance -> !instance.observed).toList();
        if (declaring.size() < 2) {
            return false;
        }
        Map<String, List<Route>> seen = new HashMap<>();
        for (Instance instance : declaring) {
            for (var flow : instance.held.entrySet()) {
                List<Route> routes = routesOf.apply(flow.getValue());
                if (!seen.computeIfAbsent(flow.getKey(), unused -> routes).equals(routes)) {
                    return true;
                }
            }
        }
        return listsOf(declaring).stream().distinct().count() > 1;
    }

    private static boolean replaces(Statement newer, @Nullable Statement older) {
        return older != null && !older.equals(newer);
    }

    private void list(Instance instance, Statement.Holding holding) {
        instance.observed = holding.observed();
        Set<String> held = new HashSet<>(holding.held());
        if (holding.all() == null) {
            instance.held.keySet().stream().filter(id -> !held.contains(id)).forEach(kept::remove);
        } else {
            instance.all = new HashSet<>(holding.all());
            kept.keySet().retainAll(instance.all);
        }
        instance.held.keySet().retainAll(held);
    }

    /** After an instance has gone, as when a canary is rolled back, those that remain speak for the service. */
    private void deferToLive() {
        List<Set<String>> lists = listsOf(live);
        if (!lists.isEmpty()) {
            kept.keySet().removeIf(id -> lists.stream().noneMatch(all -> all.contains(id)));
        }
        live.forEach(instance -> kept.putAll(instance.held));
    }

    private static List<Set<String>> listsOf(Collection<Instance> instances) {
        return instances.stream()
                .map(instance -> instance.all)
                .filter(Objects::nonNull)
                .toList();
    }
}
