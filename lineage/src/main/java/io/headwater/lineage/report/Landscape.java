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

    /** A cluster, a store, or one database of a server or process. {@code database} is empty where names tell of none. */
    private record Part(DataSystem system, String database) {
        /** OpenLineage names a table {@code database.schema.table} where its engine has both. */
        static Part of(Dataset dataset) {
            String name = dataset.name();
            int dot = name.indexOf('.');
            String engine = dataset.engine();
            boolean named = dot > 0 && dot < name.lastIndexOf('.') && engine != null && Namespaces.isDatabase(engine);
            return new Part(dataset.system(), named ? name.substring(0, dot) : "");
        }
    }

    private Landscape() {}

    /** {@code limit} bounds the instances, and the systems. */
    public static ObjectNode of(View view, int limit) {
        Map<Part, Integer> sizes = new HashMap<>();
        view.datasets().forEach(dataset -> sizes.merge(Part.of(dataset), 1, Integer::sum));
        Map<Part, String> names = names(sizes.keySet());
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
                    DataSystem system = named.getKey().system();
                    String engine = Objects.requireNonNullElse(system.engine(), "");
                    ObjectNode json = systems.addObject()
                            .put("namespace", named.getValue())
                            .put(
                                    "kind",
                                    engine.equals("kafka")
                                            ? "cluster"
                                            : Namespaces.isDatabase(engine) ? "database" : "other")
                            .put("datasets", sizes.get(named.getKey()));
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

    /** Databases of one system are told apart by their names, and two systems on localhost by their machines. */
    private static Map<Part, String> names(Collection<Part> systems) {
        Map<Part, String> names = new HashMap<>();
        Map<DataSystem, Long> parts =
                systems.stream().collect(Collectors.groupingBy(Part::system, Collectors.counting()));
        systems.stream()
                .collect(Collectors.groupingBy(part -> part.system.namespace()
                        + (part.database.isEmpty() || parts.getOrDefault(part.system, 0L) == 1
                                ? ""
                                : "/" + part.database)))
                .forEach((namespace, alike) -> alike.forEach(part -> names.put(
                        part,
                        alike.size() == 1
                                ? namespace
                                : namespace + " (" + part.system().qualifier() + ")")));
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

    private static ObjectNode instance(View view, Resident resident, Map<Part, String> names) {
        ObjectNode json = Json.instance(resident.instance);
        json.set("service", Json.node(view, resident.service));
        Json.texts(json, "reads", systems(view.wiring(resident.service).inputs(), names));
        Json.texts(json, "writes", systems(view.wiring(resident.service).outputs(), names));
        return json;
    }

    private static List<String> systems(Collection<Dataset> datasets, Map<Part, String> names) {
        return datasets.stream()
                .map(dataset -> names.get(Part.of(dataset)))
                .filter(Objects::nonNull)
                .distinct()
                .sorted(Comparator.naturalOrder())
                .toList();
    }
}
