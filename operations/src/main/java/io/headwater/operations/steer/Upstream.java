package io.headwater.operations.steer;

import io.headwater.lineage.graph.Route;
import io.headwater.lineage.graph.View;
import io.headwater.rules.service.RuleService;
import io.headwater.runtime.Glob;
import io.headwater.runtime.Service;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeSet;

/**
 * Where the rows of a rule service or loader come from. Topics that are only looked up in do not count.
 *
 * @param inputs the topics that it reads
 * @param ruled for each topic that a rule service writes, the one that it reads
 */
public record Upstream(List<Glob> inputs, Map<String, String> ruled) {
    /** By a pipeline file. */
    public static Upstream of(Service service, List<Service> all) {
        Map<String, String> ruled = new HashMap<>();
        for (Service other : all) {
            if (other instanceof RuleService rules) {
                rules.outputs().forEach(topic -> ruled.put(topic, rules.rules().from()));
            }
        }
        Set<String> inputs =
                service instanceof RuleService rules ? Set.of(rules.rules().from()) : service.inputs();
        return new Upstream(inputs.stream().map(Glob::new).toList(), ruled);
    }

    /** By the graph, in which a route's first input is the one whose rows pass. */
    static Upstream of(View view, io.headwater.lineage.graph.Service service) {
        Map<String, String> ruled = new HashMap<>();
        view.servicesWithInstances().stream()
                .filter(other -> "rules".equals(view.role(other)))
                .flatMap(rules -> view.wiring(rules).routes().stream())
                .forEach(route -> {
                    if (route.output() != null && !route.inputs().isEmpty()) {
                        ruled.put(route.output().name(), route.inputs().get(0).name());
                    }
                });
        return new Upstream(
                view.wiring(service).routes().stream()
                        .map(Route::inputs)
                        .flatMap(inputs -> inputs.stream().limit(1))
                        .map(input -> new Glob(input.name()))
                        .toList(),
                ruled);
    }

    /** The topics at the head of each chain of rule services. Patterns select among those and the given ones. */
    SortedSet<String> heads(Collection<String> captured) {
        Set<String> known = new HashSet<>(captured);
        known.addAll(ruled.keySet());
        SortedSet<String> heads = new TreeSet<>();
        for (Glob input : inputs) {
            List<String> topics = input.select(known);
            (topics.isEmpty() ? List.of(input.toString()) : topics).forEach(topic -> heads.add(head(topic)));
        }
        return heads;
    }

    /** Services of several files may form a circle. */
    private String head(String topic) {
        Set<String> passed = new HashSet<>();
        String head = topic;
        while (passed.add(head)) {
            head = ruled.getOrDefault(head, head);
        }
        return head;
    }
}
