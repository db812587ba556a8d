package io.headwater.lineage.report;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.headwater.lineage.event.Times;
import io.headwater.lineage.graph.Dataset;
import io.headwater.lineage.graph.Health;
import io.headwater.lineage.graph.Malformed;
import io.headwater.lineage.graph.Node;
import io.headwater.lineage.graph.Service;
import io.headwater.lineage.graph.View;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jgrapht.graph.DefaultEdge;
import org.jgrapht.graph.DirectedAcyclicGraph;
import org.jgrapht.graph.GraphCycleProhibitedException;
import org.jgrapht.traverse.TopologicalOrderIterator;

/** The estate at a glance, and its services. */
public final class Overview {
    private static final int MOST_LISTED = 200;
    private static final int SERVICES_SHOWN = 12;
    private static final int SERVICES_ORDERED = 50;
    private static final int SCHEMA_CHANGES = 20;

    private static final class Pipeline {
        final String name;
        final Best<Service> first = new Best<>(SERVICES_ORDERED, Node.BY_NAME);
        int services;
        int troubled;

        Pipeline(String name) {
            this.name = name;
        }
    }

    private Overview() {}

    public static ObjectNode of(View view) {
        Map<String, Pipeline> pipelines = new HashMap<>();
        Best<Concern> concerns = new Best<>(MOST_LISTED, Concern.WORST_FIRST);
        view.services().forEach(service -> {
            Pipeline pipeline = pipelines.computeIfAbsent(service.namespace(), Pipeline::new);
            pipeline.services++;
            pipeline.first.offer(service);
            List<Concern> found = Concern.about(view, service);
            pipeline.troubled += found.isEmpty() ? 0 : 1;
            found.forEach(concerns::offer);
        });
        ObjectNode reply = Json.object();
        counts(
                reply.putObject("counts")
                        .put(
                                "services",
                                pipelines.values().stream()
                                        .mapToInt(one -> one.services)
                                        .sum()),
                view);
        ArrayNode pipelineList = reply.putArray("pipelines");
        pipelines.values().stream()
                .sorted(Comparator.<Pipeline, Boolean>comparing(one -> one.troubled == 0)
                        .thenComparing(one -> one.name))
                .limit(MOST_LISTED)
                .forEach(pipeline -> pipeline(pipelineList.addObject(), view, pipeline));
        ArrayNode attention = reply.putArray("attention");
        for (Concern concern : concerns.inOrder()) {
            attention
                    .addObject()
                    .put("reason", Json.label(concern.reason()))
                    .put("message", concern.message())
                    .set("service", Json.node(view, concern.service()));
        }
        History.schemaChanges(
                reply.putArray("schemaChanges"), view, view.datasets(), History.Span.ALWAYS, SCHEMA_CHANGES);
        ArrayNode recent = reply.putObject("malformed")
                .put("count", view.malformed().count())
                .putArray("recent");
        for (Malformed.Entry entry : view.malformed().newestFirst()) {
            recent.addObject()
                    .put("time", Times.format(entry.time()))
                    .put("partition", entry.partition())
                    .put("offset", entry.offset())
                    .put("problem", entry.problem());
        }
        return reply.put("truncated", concerns.cut() || pipelines.size() > MOST_LISTED);
    }

    public static ObjectNode services(View view, int limit) {
        Best<Service> first = new Best<>(limit, Node.BY_NAME);
        view.services().forEach(first::offer);
        ObjectNode reply = Json.object();
        ArrayNode services = reply.putArray("services");
        for (Service service : first.inOrder()) {
            ObjectNode json = Json.node(view, service).put("pipeline", service.namespace());
            services.add(json);
            Health health = view.health(service);
            Json.texts(
                    json,
                    "hosts",
                    health.instances().stream()
                            .map(Health.Instance::host)
                            .distinct()
                            .toList());
            Json.lastError(json, health);
        }
        return reply.put("truncated", first.cut());
    }

    private static void counts(ObjectNode json, View view) {
        Map<String, Integer> kinds = new HashMap<>();
        view.datasets()
                .filter(dataset -> !view.facts(dataset).internal())
                .forEach(dataset -> kinds.merge(view.kind(dataset), 1, Integer::sum));
        List.of("table", "topic", "dataset").forEach(kind -> json.put(kind + "s", kinds.getOrDefault(kind, 0)));
        json.put("hosts", Landscape.residents(view).size());
    }

    private static void pipeline(ObjectNode json, View view, Pipeline pipeline) {
        ArrayNode services = json.put("name", pipeline.name)
                .put("serviceCount", pipeline.services)
                .put("attentionCount", pipeline.troubled)
                .putArray("services");
        upstreamFirst(view, pipeline.first.inOrder()).stream()
                .limit(SERVICES_SHOWN)
                .forEach(service -> services.add(Json.node(view, service)));
    }

    private static List<Service> upstreamFirst(View view, List<Service> services) {
        DirectedAcyclicGraph<Service, DefaultEdge> feeds = new DirectedAcyclicGraph<>(DefaultEdge.class);
        services.forEach(feeds::addVertex);
        for (Service service : services) {
            for (Dataset input : view.wiring(service).inputs()) {
                for (Service writer : view.writers(input)) {
                    try {
                        if (feeds.containsVertex(writer) && !writer.equals(service)) {
                            feeds.addEdge(writer, service);
                        }
                    } catch (GraphCycleProhibitedException cycle) {
                        // A cycle has no first member; leaving out the edge that closes it picks one.
                    }
                }
            }
        }
        List<Service> ordered = new ArrayList<>();
        new TopologicalOrderIterator<>(feeds, Node.BY_NAME::compare).forEachRemaining(ordered::add);
        return ordered;
    }
}
