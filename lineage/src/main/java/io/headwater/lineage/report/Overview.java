package io.headwater.lineage.report;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.headwater.lineage.event.Times;
import io.headwater.lineage.graph.Census;
import io.headwater.lineage.graph.Health;
import io.headwater.lineage.graph.Malformed;
import io.headwater.lineage.graph.Node;
import io.headwater.lineage.graph.Roster;
import io.headwater.lineage.graph.Service;
import io.headwater.lineage.graph.View;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;

/** The estate at a glance, and its services. */
public final class Overview {
    private static final int MOST_LISTED = 200;
    private static final int SERVICES_SHOWN = 12;
    private static final int SCHEMA_CHANGES = 20;

    private record Pipeline(Roster roster, int troubled) {}

    private Overview() {}

    public static ObjectNode of(View view) {
        List<Pipeline> pipelines = new ArrayList<>();
        Best<Concern> concerns = new Best<>(MOST_LISTED, Concern.WORST_FIRST);
        int services = 0;
        for (String name : view.pipelines()) {
            Roster roster = view.roster(name);
            int troubled = 0;
            for (Service service : roster.watched()) {
                List<Concern> found = Concern.about(view, service);
                troubled += found.isEmpty() ? 0 : 1;
                found.forEach(concerns::offer);
            }
            services += roster.size();
            if (roster.size() > 0) {
                pipelines.add(new Pipeline(roster, troubled));
            }
        }
        Census.Result census = view.census(SCHEMA_CHANGES);
        ObjectNode reply = Json.object();
        counts(reply.putObject("counts").put("services", services), view, census.byKind());
        ArrayNode pipelineList = reply.putArray("pipelines");
        pipelines.stream()
                .sorted(Comparator.<Pipeline, Boolean>comparing(one -> one.troubled == 0)
                        .thenComparing(one -> one.roster.pipeline()))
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
                reply.putArray("schemaChanges"),
                view,
                census.lastAltered().stream(),
                History.Span.ALWAYS,
                SCHEMA_CHANGES);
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
            Json.status(json, health);
        }
        return reply.put("truncated", first.cut());
    }

    private static void counts(ObjectNode json, View view, Map<String, Integer> kinds) {
        List.of("table", "topic", "dataset").forEach(kind -> json.put(kind + "s", kinds.getOrDefault(kind, 0)));
        json.put("hosts", Landscape.residents(view).size());
    }

    private static void pipeline(ObjectNode json, View view, Pipeline pipeline) {
        ArrayNode services = json.put("name", pipeline.roster.pipeline())
                .put("serviceCount", pipeline.roster.size())
                .put("attentionCount", pipeline.troubled)
                .putArray("services");
        pipeline.roster.first().stream()
                .limit(SERVICES_SHOWN)
                .forEach(service -> services.add(Json.node(view, service)));
    }
}
