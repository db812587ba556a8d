package io.headwater.lineage.export;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.headwater.lineage.event.About;
import io.headwater.lineage.event.Column;
import io.headwater.lineage.event.DatasetName;
import io.headwater.lineage.event.Link;
import io.headwater.lineage.event.Times;
import io.headwater.lineage.graph.Dataset;
import io.headwater.lineage.graph.Node;
import io.headwater.lineage.graph.Route;
import io.headwater.lineage.graph.Service;
import io.headwater.lineage.graph.View;
import io.headwater.lineage.graph.Wiring;
import io.headwater.lineage.report.Json;
import io.headwater.lineage.walk.Subgraph;
import io.headwater.lineage.walk.Subgraph.Edge;
import io.headwater.metadata.MetadataTopics;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.UUID;

/** Writes OpenLineage events. */
public final class OpenLineage {
    private static final String SPEC = "https://openlineage.io/spec/";
    private static final String PRODUCER = "urn:headwater:lineage";

    private OpenLineage() {}

    /** One event a line: a job event for each service, and a dataset event for each dataset that has no edge. */
    public static String of(View view, Subgraph graph) {
        StringBuilder lines = new StringBuilder();
        graph.services()
                .forEach(service ->
                        lines.append(job(view, service, graph.edges())).append('\n'));
        Set<Node> connected = new HashSet<>();
        graph.edges().forEach(edge -> connected.add(edge.dataset()));
        for (Node node : graph.nodes()) {
            if (node instanceof Dataset dataset && !connected.contains(node)) {
                ObjectNode event = event("DatasetEvent", view.facts(dataset).updatedAt());
                lines.append(event.<ObjectNode>set("dataset", described(view, dataset)))
                        .append('\n');
            }
        }
        return lines.toString();
    }

    /** The event that takes a node out of the graph. */
    public static ObjectNode retirement(View view, Node node) {
        if (node instanceof Dataset dataset) {
            DatasetName name = dataset.declaredName();
            ObjectNode json = Json.object().put("namespace", name.namespace()).put("name", name.name());
            ObjectNode source = custom(json, "source").put("kind", view.kind(dataset));
            Json.put(source, "machine", name.machine());
            Json.put(source, "clusterId", name.clusterId());
            standard(json, "lifecycleStateChange", "1-0-1", "LifecycleStateChangeDatasetFacet")
                    .put("lifecycleStateChange", "DROP");
            return event("DatasetEvent", view.timeAfter(node)).set("dataset", json);
        }
        ObjectNode event = event("RunEvent", view.timeAfter(node)).put("eventType", "COMPLETE");
        custom(event.putObject("run").put("runId", UUID.randomUUID().toString()), "declaration")
                .put("formatVersion", MetadataTopics.FORMAT_VERSION)
                .put("says", "retire")
                .put("sequence", 1);
        return event.set("job", name(node));
    }

    private static ObjectNode job(View view, Service service, Set<Edge> edges) {
        ObjectNode event = event("JobEvent", view.facts(service).updatedAt());
        ObjectNode job = name(service);
        about(job, "Job", view.about(service));
        Wiring wiring = view.wiring(service);
        ArrayNode inputs = event.<ObjectNode>set("job", job).putArray("inputs");
        wiring.inputs().stream()
                .filter(input -> edges.contains(new Edge(input, service)))
                .forEach(input -> inputs.add(described(view, input)));
        ArrayNode outputs = event.putArray("outputs");
        ArrayNode entries = facet(job, "lineage", SPEC + "facets/1-0-0/LineageFacet.json#/$defs/LineageJobFacet")
                .putArray("entries");
        for (Dataset output : wiring.outputs()) {
            if (edges.contains(new Edge(service, output))) {
                ObjectNode json = described(view, output);
                outputs.add(json);
                ObjectNode entry = name(output).put("type", "DATASET");
                entries.add(entry);
                ArrayNode sources = entry.putArray("inputs");
                for (Route route : wiring.into(output)) {
                    for (Dataset input : route.inputs()) {
                        if (edges.contains(new Edge(input, service))) {
                            sources.add(name(input).put("type", "DATASET"));
                            columnLineage(json, input, route.linksFrom(input));
                        }
                    }
                }
            }
        }
        return event;
    }

    private static void columnLineage(ObjectNode output, Dataset input, List<Link> links) {
        for (Link link : links) {
            ObjectNode facet = standard(output, "columnLineage", "1-2-0", "ColumnLineageDatasetFacet");
            ObjectNode fields = facet.withObjectProperty("fields");
            ObjectNode source = name(input).put("field", link.fromColumn());
            Json.put(
                    source.putArray("transformations")
                            .addObject()
                            .put("type", link.indirect() ? "INDIRECT" : "DIRECT")
                            .put("masking", link.masking())
                            .put("certainty", Json.label(link.certainty())),
                    "description",
                    link.expression());
            (link.toColumn().equals(Link.ANY)
                            ? facet.withArrayProperty("dataset")
                            : fields.withObjectProperty(link.toColumn()).withArrayProperty("inputFields"))
                    .add(source);
        }
    }

    private static ObjectNode described(View view, Dataset dataset) {
        ObjectNode json = name(dataset);
        for (Column column : view.facts(dataset).columns()) {
            ObjectNode field = standard(json, "schema", "1-2-0", "SchemaDatasetFacet")
                    .withArrayProperty("fields")
                    .addObject()
                    .put("name", column.name())
                    .put("type", column.type())
                    .put("nullable", column.nullable())
                    .put("key", column.key());
            Json.put(field, "description", column.description());
        }
        about(json, "Dataset", view.about(dataset));
        return json;
    }

    private static void about(ObjectNode json, String subject, About about) {
        if (about.description() != null) {
            standard(json, "documentation", "1-1-0", "Documentation" + subject + "Facet")
                    .put("description", about.description());
        }
        for (String owner : about.ownersOrNone()) {
            standard(json, "ownership", "1-0-1", "Ownership" + subject + "Facet")
                    .withArrayProperty("owners")
                    .addObject()
                    .put("name", owner);
        }
        for (About.Tag tag : about.tagsOrNone()) {
            String[] parts = tag.name().split("=", 2);
            ObjectNode entry = standard(json, "tags", "1-0-0", "Tags" + subject + "Facet")
                    .withArrayProperty("tags")
                    .addObject();
            Json.put(
                    entry.put("key", parts[0]).put("value", parts.length == 1 ? "true" : parts[1]),
                    "field",
                    tag.column());
        }
    }

    private static ObjectNode event(String type, long time) {
        return Json.object()
                .put("eventTime", Times.format(time))
                .put("producer", PRODUCER)
                .put("schemaURL", SPEC + "2-0-2/OpenLineage.json#/$defs/" + type);
    }

    private static ObjectNode name(Node node) {
        return Json.object().put("namespace", node.namespace()).put("name", node.name());
    }

    private static ObjectNode standard(ObjectNode owner, String key, String version, String type) {
        return facet(owner, key, SPEC + "facets/" + version + "/" + type + ".json#/$defs/" + type);
    }

    private static ObjectNode custom(ObjectNode owner, String name) {
        return facet(owner, "headwater_" + name, "urn:headwater:facet:" + name + ":" + MetadataTopics.FORMAT_VERSION);
    }

    private static ObjectNode facet(ObjectNode owner, String key, String schema) {
        return owner.withObjectProperty("facets")
                .withObjectProperty(key)
                .put("_producer", PRODUCER)
                .put("_schemaURL", schema);
    }
}
