package io.headwater.lineage.report;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.headwater.lineage.event.Times;
import io.headwater.lineage.graph.Dataset;
import io.headwater.lineage.graph.DatasetFacts.Version;
import io.headwater.lineage.graph.Difference;
import io.headwater.lineage.graph.Node;
import io.headwater.lineage.graph.Service;
import io.headwater.lineage.graph.ServiceHistory.Deployment;
import io.headwater.lineage.graph.ServiceHistory.EdgeChange;
import io.headwater.lineage.graph.ServiceHistory.Port;
import io.headwater.lineage.graph.View;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What changed, and when. */
public final class History {
    /** The times after {@code from}, up to and with {@code to}. */
    public record Span(long from, long to) {
        static final Span ALWAYS = new Span(Long.MIN_VALUE, Long.MAX_VALUE);

        boolean contains(long time) {
            return from < time && time <= to;
        }
    }

    private record EdgeEntry(Service service, EdgeChange change) {
        static final Comparator<EdgeEntry> NEWEST_FIRST = Comparator.<EdgeEntry>comparingLong(
                        entry -> -entry.change.time())
                .thenComparing(EdgeEntry::service, Node.BY_NAME)
                .thenComparing(entry -> entry.change.port().written())
                .thenComparing(entry -> entry.change.port().dataset(), Node.BY_NAME);
    }

    private record DeploymentEntry(Service service, Deployment deployment) {
        static final Comparator<DeploymentEntry> NEWEST_FIRST = Comparator.<DeploymentEntry>comparingLong(
                        entry -> -entry.deployment.occasion().time())
                .thenComparing(DeploymentEntry::service, Node.BY_NAME)
                .thenComparing(entry -> entry.deployment.occasion().run());
    }

    private record SchemaEntry(Dataset dataset, int index, long time) {
        static final Comparator<SchemaEntry> NEWEST_FIRST = Comparator.<SchemaEntry>comparingLong(entry -> -entry.time)
                .thenComparing(SchemaEntry::dataset, Node.BY_NAME)
                .thenComparingInt(entry -> -entry.index);
    }

    private History() {}

    public static ObjectNode changes(View view, Span span, @Nullable Node only, int limit) {
        Best<EdgeEntry> edges = new Best<>(limit, EdgeEntry.NEWEST_FIRST);
        Best<DeploymentEntry> deployments = new Best<>(limit, DeploymentEntry.NEWEST_FIRST);
        for (Service service : servicesOf(view, only)) {
            for (EdgeChange change : edgeChanges(view, service)) {
                if (span.contains(change.time())
                        && (!(only instanceof Dataset)
                                || change.port().dataset().equals(only))) {
                    edges.offer(new EdgeEntry(service, change));
                }
            }
            for (Deployment deployment : only instanceof Dataset
                    ? List.<Deployment>of()
                    : view.history(service).deployments()) {
                if (span.contains(deployment.occasion().time())) {
                    deployments.offer(new DeploymentEntry(service, deployment));
                }
            }
        }
        ObjectNode reply = Json.object();
        Json.time(reply, "earliest", view.earliest());
        ArrayNode edgeList = reply.putArray("edges");
        edges.inOrder().forEach(entry -> edge(edgeList.addObject(), view, entry));
        Stream<Dataset> datasets =
                only == null ? view.allDatasets() : only instanceof Dataset one ? Stream.of(one) : Stream.empty();
        boolean schemasCut = schemaChanges(reply.putArray("schemas"), view, datasets, span, limit);
        ArrayNode deploymentList = reply.putArray("deployments");
        deployments.inOrder().forEach(entry -> deployment(deploymentList.addObject(), view, entry));
        return reply.put("truncated", edges.cut() || deployments.cut() || schemasCut);
    }

    public static ObjectNode schemas(View view, Node node) {
        ObjectNode reply = Json.object();
        ArrayNode list = reply.putArray("versions");
        List<Version> versions =
                node instanceof Dataset dataset ? view.facts(dataset).versions() : List.of();
        for (int i = 0; i < versions.size(); i++) {
            ArrayNode columns = version(list.addObject(), versions, i).putArray("columns");
            versions.get(i).columns().forEach(column -> columns.add(Details.column(column)));
        }
        return reply;
    }

    /** Lists the newest, and returns whether there were more. A dataset's first schema is no change. */
    static boolean schemaChanges(ArrayNode list, View view, Stream<Dataset> datasets, Span span, int limit) {
        Best<SchemaEntry> best = new Best<>(limit, SchemaEntry.NEWEST_FIRST);
        datasets.forEach(dataset -> {
            List<Version> versions = view.facts(dataset).versions();
            for (int i = 1; i < versions.size(); i++) {
                if (span.contains(versions.get(i).time())) {
                    best.offer(new SchemaEntry(dataset, i, versions.get(i).time()));
                }
            }
        });
        for (SchemaEntry entry : best.inOrder()) {
            version(list.addObject(), view.facts(entry.dataset).versions(), entry.index)
                    .set("dataset", Json.node(view, entry.dataset));
        }
        return best.cut();
    }

    private static List<Service> servicesOf(View view, @Nullable Node only) {
        Stream<Service> services = only instanceof Dataset dataset
                ? Stream.concat(view.everReading(dataset).stream(), view.everWriting(dataset).stream())
                        .distinct()
                : only == null ? view.allServices() : Stream.of((Service) only);
        return services.filter(service -> !view.isSuperseded(service)).toList();
    }

    /** An edge also goes when its dataset is retired, and comes back with it. */
    private static List<EdgeChange> edgeChanges(View view, Service service) {
        List<EdgeChange> changes = new ArrayList<>();
        Map<Port, TreeSet<Long>> ofRetired = new HashMap<>();
        for (EdgeChange change : view.history(service).edges()) {
            if (view.facts(change.port().dataset()).retirements().isEmpty()) {
                changes.add(change);
            } else {
                ofRetired
                        .computeIfAbsent(change.port(), unused -> new TreeSet<>())
                        .add(change.time());
            }
        }
        ofRetired.forEach((port, toggles) -> {
            List<Long> retirements = view.facts(port.dataset()).retirements();
            TreeSet<Long> times = new TreeSet<>(toggles);
            times.addAll(retirements);
            boolean declared = false;
            boolean held = false;
            int passed = 0;
            for (long time : times) {
                declared ^= toggles.contains(time);
                while (passed < retirements.size() && retirements.get(passed) <= time) {
                    passed++;
                }
                if (held != (declared && passed % 2 == 0)) {
                    held = !held;
                    changes.add(new EdgeChange(time, port, held));
                }
            }
        });
        return changes;
    }

    private static ObjectNode version(ObjectNode json, List<Version> versions, int index) {
        ArrayNode differences = json.put("version", index + 1)
                .put("time", Times.format(versions.get(index).time()))
                .putArray("differences");
        if (index > 0) {
            for (Difference difference : Difference.between(
                    versions.get(index - 1).columns(), versions.get(index).columns())) {
                ObjectNode entry = differences
                        .addObject()
                        .put("change", difference.change())
                        .put("column", difference.column());
                Json.put(entry, "before", difference.before());
                Json.put(entry, "after", difference.after());
            }
        }
        return json;
    }

    private static void edge(ObjectNode json, View view, EdgeEntry entry) {
        Port port = entry.change.port();
        json.put("time", Times.format(entry.change.time())).put("change", entry.change.added() ? "added" : "removed");
        json.set("from", Json.node(view, port.written() ? entry.service : port.dataset()));
        json.set("to", Json.node(view, port.written() ? port.dataset() : entry.service));
    }

    private static void deployment(ObjectNode json, View view, DeploymentEntry entry) {
        json.put("time", Times.format(entry.deployment.occasion().time()))
                .put("change", entry.deployment.retired() ? "retired" : "started")
                .set("service", Json.node(view, entry.service));
        Json.put(json, "host", entry.deployment.occasion().host());
        Json.put(json, "version", entry.deployment.occasion().version());
    }
}
