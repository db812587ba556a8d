package io.headwater.operations.alerts;

import io.headwater.lineage.graph.Dataset;
import io.headwater.lineage.graph.DatasetFacts.Version;
import io.headwater.lineage.graph.Difference;
import io.headwater.lineage.graph.Figures;
import io.headwater.lineage.graph.Service;
import io.headwater.lineage.graph.View;
import io.headwater.runtime.Glob;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** What the graph says about the services that an alert watches. */
final class Findings {
    private static final int MOST_DIFFERENCES = 20;

    /** The reading is null where the service's figures do not tell. */
    record OfService(String pipeline, String name, Condition.@Nullable Reading reading) {}

    /** The time is in milliseconds since the epoch. */
    record SchemaChange(String namespace, String name, long time, String message) {}

    private Findings() {}

    static List<OfService> readings(View view, String pipeline, Alert alert, Condition.Lasting condition) {
        return watched(view, pipeline, alert).stream()
                .map(service -> new OfService(
                        service.namespace(),
                        service.name(),
                        condition.read(view.health(service), quality(view, service))))
                .toList();
    }

    /**
     * The changes after a time, oldest first for each dataset. One ALTER travels through topics into targets, so only
     * those datasets count at which it reaches the watched services.
     */
    static List<SchemaChange> schemaChanges(View view, String pipeline, Alert alert, long afterMillis) {
        List<Service> services = watched(view, pipeline, alert);
        Set<Dataset> entrances = new LinkedHashSet<>();
        services.forEach(service -> entrances.addAll(view.wiring(service).inputs()));
        services.stream()
                .flatMap(service -> view.wiring(service).outputs().stream())
                .filter(output -> view.kind(output).equals("topic"))
                .forEach(entrances::remove);
        List<SchemaChange> changes = new ArrayList<>();
        for (Dataset dataset : entrances) {
            List<Version> versions = view.facts(dataset).versions();
            for (int i = 1; i < versions.size(); i++) {
                long time = versions.get(i).time() / 1000;
                List<Difference> differences = time <= afterMillis
                        ? List.of()
                        : Difference.between(
                                versions.get(i - 1).columns(), versions.get(i).columns());
                if (!differences.isEmpty()) {
                    String message = "The schema of " + dataset.name() + " has changed: " + words(differences) + ".";
                    changes.add(new SchemaChange(dataset.namespace(), dataset.name(), time, message));
                }
            }
        }
        return changes;
    }

    private static List<Service> watched(View view, String pipeline, Alert alert) {
        List<Glob> globs = alert.services().stream()
                .map(name -> new Glob(name.contains("/") ? name : pipeline + "/" + name))
                .toList();
        boolean others = alert.services().stream().anyMatch(name -> name.contains("/"));
        return (others ? view.services() : view.services(pipeline))
                .filter(service ->
                        globs.stream().anyMatch(glob -> glob.matches(service.namespace() + "/" + service.name())))
                .filter(service -> !view.isLeaving(service))
                .toList();
    }

    private static @Nullable Double quality(View view, Service service) {
        return view.series(service).stream()
                .map(Figures::quality)
                .filter(Objects::nonNull)
                .reduce((earlier, later) -> later)
                .orElse(null);
    }

    private static String words(List<Difference> differences) {
        int more = differences.size() - MOST_DIFFERENCES;
        return differences.stream().limit(MOST_DIFFERENCES).map(Findings::words).collect(Collectors.joining("; "))
                + (more > 0 ? "; and " + more + " more" : "");
    }

    private static String words(Difference difference) {
        String column = difference.column();
        return switch (difference.change()) {
            case "added" -> column + " added as " + difference.after();
            case "removed" -> column + " removed";
            case "renamed" -> difference.before() + " renamed to " + column;
            default -> column + " from " + difference.before() + " to " + difference.after();
        };
    }
}
