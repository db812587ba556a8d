package io.headwater.lineage.report;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.headwater.lineage.event.About;
import io.headwater.lineage.event.Column;
import io.headwater.lineage.event.Times;
import io.headwater.lineage.graph.Dataset;
import io.headwater.lineage.graph.DatasetFacts;
import io.headwater.lineage.graph.Health;
import io.headwater.lineage.graph.Node;
import io.headwater.lineage.graph.Service;
import io.headwater.lineage.graph.ServiceFacts;
import io.headwater.lineage.graph.View;
import io.headwater.lineage.walk.Tags;
import io.headwater.metadata.topology.TopologyText;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.stream.Stream;

/** All that is known of one node. */
public final class Details {
    private Details() {}

    public static ObjectNode of(View view, Node node) {
        ObjectNode json = Json.node(view, node);
        About about = view.about(node);
        Json.put(json, "description", about.description());
        Json.texts(json, "owners", about.ownersOrNone());
        Json.texts(
                json,
                "tags",
                about.tagsOrNone().stream()
                        .filter(tag -> tag.column() == null)
                        .map(About.Tag::name)
                        .toList());
        if (node instanceof Dataset dataset) {
            dataset(json, view, dataset);
        } else {
            service(json, view, (Service) node);
        }
        return json;
    }

    public static ObjectNode series(View view, Node node) {
        ObjectNode reply = Json.object();
        ArrayNode points = reply.putArray("points");
        if (node instanceof Service service) {
            view.series(service)
                    .forEach(point -> Json.figures(
                            points.addObject().put("time", Times.format(Times.ofMillis(point.timeMillis()))), point));
        }
        return reply;
    }

    static ObjectNode column(Column column) {
        ObjectNode json = Json.object()
                .put("name", column.name())
                .put("type", column.type())
                .put("nullable", column.nullable())
                .put("key", column.key());
        Json.put(json, "description", column.description());
        Json.put(json, "id", column.id());
        return json;
    }

    private static void dataset(ObjectNode json, View view, Dataset dataset) {
        DatasetFacts facts = view.facts(dataset);
        Json.time(json, "updatedAt", facts.updatedAt() == 0 ? null : facts.updatedAt());
        Json.time(json, "retiredAt", facts.retiredAt());
        Map<String, SortedSet<String>> inherited = Tags.inherited(view, dataset);
        Map<String, SortedSet<String>> tags = new HashMap<>();
        inherited.forEach((column, names) -> tags.put(column, new TreeSet<>(names)));
        for (About.Tag tag : facts.about().tagsOrNone()) {
            if (tag.column() != null) {
                tags.computeIfAbsent(tag.column(), unused -> new TreeSet<>()).add(tag.name());
            }
        }
        ArrayNode columns = json.putArray("columns");
        for (Column column : facts.columns()) {
            ObjectNode entry = column(column);
            columns.add(entry);
            Json.texts(entry, "tags", tags.getOrDefault(column.name(), Collections.emptySortedSet()));
            if (inherited.containsKey(column.name())) {
                Json.texts(entry, "inheritedTags", inherited.get(column.name()));
            }
        }
        for (Dataset.Alias alias : dataset.aliases()) {
            json.withArray("aliases")
                    .addObject()
                    .put("namespace", alias.namespace())
                    .put("name", alias.name());
        }
        if (facts.observation() != null && !facts.observation().gone()) {
            json.put("partitions", facts.observation().partitions());
        }
    }

    private static void service(ObjectNode json, View view, Service service) {
        ServiceFacts facts = view.facts(service);
        Json.time(json, "updatedAt", facts.declared() ? facts.updatedAt() : null);
        Json.time(json, "retiredAt", facts.retiredAt());
        json.put("pipeline", service.namespace());
        Json.put(json, "sql", facts.job().sql());
        Health health = view.health(service);
        ArrayNode instances = json.putArray("instances");
        health.instances().forEach(instance -> instances.add(Json.instance(instance)));
        Json.status(json, health);
        Map<String, Long> counters = health.counters();
        counters.forEach((name, count) -> json.withObject("/counters").put(name, count));
        for (RuleCount rule : RuleCount.of(counters)) {
            json.withArray("rules")
                    .addObject()
                    .put("name", rule.name())
                    .put("passed", rule.passed())
                    .put("warned", rule.warned())
                    .put("failed", rule.failed());
        }
        if (facts.job().topology() != null) {
            topology(json.putObject("topology"), facts.job().topology());
        }
    }

    private static void topology(ObjectNode json, String text) {
        ArrayNode steps = json.put("text", text).putArray("steps");
        for (TopologyText.Node node : TopologyText.parse(text).nodes()) {
            ObjectNode step = steps.addObject().put("name", node.name()).put("subtopology", node.subtopology());
            Json.texts(step, "next", node.next());
            Json.texts(step, "topics", List.of());
            Json.texts(step, "stores", List.of());
            if (node instanceof TopologyText.Source source) {
                Json.texts(step.put("kind", "source"), "topics", source.topics());
                Json.put(step, "pattern", source.pattern());
                Json.flag(step, "global", source.global());
            } else if (node instanceof TopologyText.Processor processor) {
                Json.texts(step.put("kind", "processor"), "stores", processor.stores());
                Json.flag(step, "global", processor.global());
            } else if (node instanceof TopologyText.Sink sink) {
                Json.texts(
                        step.put("kind", "sink"),
                        "topics",
                        Stream.ofNullable(sink.topic()).toList());
                Json.flag(step, "dynamic", sink.topic() == null);
            }
        }
    }
}
