package io.headwater.lineage.report;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.headwater.lineage.event.Namespaces;
import io.headwater.lineage.graph.DataSystem;
import io.headwater.lineage.graph.Dataset;
import io.headwater.lineage.graph.Health;
import io.headwater.lineage.graph.Health.State;
import io.headwater.lineage.graph.Node;
import io.headwater.lineage.graph.Service;
import io.headwater.lineage.graph.View;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Collectors;

/** Hosts, the instances on them, and the systems that those use. */
public final class Landscape {
    record Resident(Service service, Health.Instance instance) {}

    private Landscape() {}

    /** {@code limit} bounds the instances, and the systems. */
    public static ObjectNode of(View view, int limit) {
        Map<DataSystem, Integer> sizes = new HashMap<>();
        view.datasets().forEach(dataset -> sizes.merge(dataset.system(), 1, Integer::sum));
        Map<DataSystem, String> names = names(sizes.keySet());
        ObjectNode reply = Json.object();
        ArrayNode hosts = reply.putArray("hosts");
        int listed = 0;
        for (var host : residents(view).entrySet()) {
            if (listed < limit) {
                ArrayNode instances = hosts.addObject()
                        .put("name", host.getKey())
                        .put("state", state(host.getValue()))
                        .putArray("instances");
                host.getValue().stream()
                        .limit((long) limit - listed)
                        .forEach(resident -> instances.add(instance(view, resident, names)));
            }
            listed += host.getValue().size();
        }
        ArrayNode systems = reply.putArray("systems");
        names.entrySet().stream()
                .sorted(Map.Entry.comparingByValue())
                .limit(limit)
                .forEach(named -> {
                    DataSystem system = named.getKey();
                    String engine = Objects.requireNonNullElse(system.engine(), "");
                    ObjectNode json = systems.addObject()
                            .put("namespace", named.getValue())
                            .put(
                                    "kind",
                                    engine.equals("kafka")
                                            ? "cluster"
                                            : Namespaces.isDatabase(engine) ? "database" : "other")
                            .put("datasets", sizes.get(system));
                    Json.put(json, "engine", system.engine());
                    Json.put(json, "host", system.host());
                });
        return reply.put("truncated", listed > limit || names.size() > limit);
    }

    /** The services and datasets on a host. */
    public static List<Node> nodesOn(View view, String host) {
        List<Node> nodes = new ArrayList<>();
        residents(view).forEach((name, residents) -> {
            if (name.equalsIgnoreCase(host)) {
                residents.forEach(resident -> nodes.add(resident.service));
            }
        });
        Map<DataSystem, Boolean> there = new HashMap<>();
        view.datasets()
                .filter(dataset -> there.computeIfAbsent(dataset.system(), system -> system.runsOn(host))
                        && !view.facts(dataset).internal())
                .forEach(nodes::add);
        return nodes;
    }

    static SortedMap<String, List<Resident>> residents(View view) {
        SortedMap<String, List<Resident>> hosts = new TreeMap<>();
        view.servicesWithInstances().stream()
                .filter(view::exists)
                .sorted(Node.BY_NAME)
                .forEach(service -> {
                    for (Health.Instance instance : view.health(service).instances()) {
                        hosts.computeIfAbsent(instance.host(), unused -> new ArrayList<>())
                                .add(new Resident(service, instance));
                    }
                });
        return hosts;
    }

    /** Two systems that both go by localhost are told apart by their machines. */
    private static Map<DataSystem, String> names(Collection<DataSystem> systems) {
        Map<DataSystem, String> names = new HashMap<>();
        systems.stream()
                .collect(Collectors.groupingBy(DataSystem::namespace))
                .forEach((namespace, alike) -> alike.forEach(system -> names.put(
                        system, alike.size() == 1 ? namespace : namespace + " (" + system.qualifier() + ")")));
        return names;
    }

    private static String state(List<Resident> residents) {
        if (residents.stream().noneMatch(resident -> resident.instance.live())) {
            return "down";
        }
        boolean trouble = residents.stream()
                .map(resident -> resident.instance.state())
                .anyMatch(state -> state == State.DOWN || state == State.FAILED);
        return trouble ? "degraded" : "live";
    }

    private static ObjectNode instance(View view, Resident resident, Map<DataSystem, String> names) {
        ObjectNode json = Json.instance(resident.instance);
        json.set("service", Json.node(view, resident.service));
        Json.texts(json, "reads", systems(view.wiring(resident.service).inputs(), names));
        Json.texts(json, "writes", systems(view.wiring(resident.service).outputs(), names));
        return json;
    }

    private static List<String> systems(Collection<Dataset> datasets, Map<DataSystem, String> names) {
        return datasets.stream()
                .map(dataset -> names.get(dataset.system()))
                .filter(Objects::nonNull)
                .distinct()
                .sorted(Comparator.naturalOrder())
                .toList();
    }
}
