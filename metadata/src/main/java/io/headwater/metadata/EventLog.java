package io.headwater.metadata;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Turns one instance's declarations into the OpenLineage events that say what has changed. Knows no I/O. */
final class EventLog {
    private static final Set<String> OTHER_PEOPLES = Set.of("streams", "client", "connector");

    private record Published(Flow flow, String hash) {}

    private final Origin origin;
    private final Map<String, Published> published = new HashMap<>();
    private String listHash = "";
    private long sequence;
    private Instant lastTime = Instant.EPOCH;

    EventLog(Origin origin) {
        this.origin = origin;
    }

    /**
     * The events that follow those returned so far. Each is built when it is asked for, since thousands of tables would
     * not fit in memory at once, so all must be taken before the next call.
     */
    Iterator<ObjectNode> next(@Nullable Declaration declaration, InstanceStatus status) {
        List<Supplier<Optional<ObjectNode>>> steps = new ArrayList<>();
        if (declaration != null && declaration.retired()) {
            return List.of(stamp(event("retire"), "COMPLETE", declaration.changedAt(), status))
                    .iterator();
        }
        if (declaration != null) {
            for (Supplier<Optional<ObjectNode>> change : changes(declaration)) {
                steps.add(() -> change.get()
                        .map(event ->
                                stamp(event, sequence == 0 ? "START" : "RUNNING", declaration.changedAt(), status)));
            }
        }
        if (status.heartbeatMillis() == 0) {
            String type = status.state() == ServiceState.FAILED ? "FAIL" : "COMPLETE";
            steps.add(() -> sequence == 0
                    ? Optional.empty()
                    : Optional.of(stamp(event("end"), type, Instant.ofEpochMilli(status.time()), status)));
        }
        return steps.stream()
                .map(Supplier::get)
                .filter(Optional::isPresent)
                .map(Optional::get)
                .iterator();
    }

    private List<Supplier<Optional<ObjectNode>>> changes(Declaration declaration) {
        List<Supplier<Optional<ObjectNode>>> changes = new ArrayList<>();
        boolean withdrawn = published.keySet().retainAll(declaration.flows().keySet());
        declaration.flows().values().forEach(flow -> changes.add(() -> ifChanged(flow)));
        Map<Dataset, List<Flow>> byOutput = declaration.flows().values().stream()
                .filter(flow -> flow.output() != null)
                .collect(Collectors.groupingBy(Flow::output));
        for (Declaration.Statement statement : declaration.statements()) {
            changes.add(() -> Optional.of(ddl(statement, byOutput.getOrDefault(statement.table(), List.of()))));
        }
        boolean described = !declaration.flows().isEmpty()
                && (declaration.topology() != null || !declaration.about().equals(About.NOTHING));
        if (declaration.serviceFlows() != null || withdrawn || described) {
            changes.add(() -> {
                ObjectNode list = list(declaration);
                String before = listHash;
                listHash = hash(list);
                // A flow may have come and gone since the last list; the same list then has to be said again.
                return withdrawn || !listHash.equals(before) ? Optional.of(list) : Optional.empty();
            });
        }
        return changes;
    }

    @SuppressWarnings("ReferenceEquality") // Only the same object is sure to say the same about its datasets.
    private Optional<ObjectNode> ifChanged(Flow flow) {
        Published before = published.get(flow.id());
        if (before != null && before.flow() == flow) {
            return Optional.empty();
        }
        ObjectNode event = event("flow");
        ObjectNode facts = declarationOf(event).putObject("flow");
        facts.put("id", flow.id()).put("certainty", Facets.label(flow.certainty()));
        new TreeMap<>(flow.properties()).forEach(facts.putObject("properties")::put);
        flow.inputs().forEach(input -> event.withArray("inputs").add(Facets.described(input, origin)));
        if (flow.output() != null) {
            ObjectNode output = Facets.described(flow.output(), origin);
            Facets.columnLineage(output, flow.edges());
            event.withArray("outputs").add(output);
        }
        String hash = hash(event);
        published.put(flow.id(), new Published(flow, hash));
        return before == null || !before.hash().equals(hash) ? Optional.of(event) : Optional.empty();
    }

    private ObjectNode list(Declaration declaration) {
        ObjectNode event = event("list");
        ObjectNode facet = declarationOf(event);
        declaration.flows().keySet().forEach(facet.putArray("held")::add);
        if (declaration.serviceFlows() != null) {
            SortedSet<String> all = new TreeSet<>(declaration.serviceFlows());
            all.addAll(declaration.flows().keySet());
            all.forEach(facet.putArray("all")::add);
            if (declaration.observed()) {
                facet.put("observed", true);
            }
        }
        ObjectNode job = (ObjectNode) event.get("job");
        Facets.about(job, "Job", declaration.about(), List.of());
        if (declaration.topology() != null) {
            Facets.custom(job, "topology").setAll(Json.MAPPER.<ObjectNode>valueToTree(declaration.topology()));
        }
        pairs(job, declaration.flows().values());
        nameDatasets(event, declaration.flows().values());
        return event;
    }

    /** OpenLineage's own way to say which input feeds which output, for other catalogs. */
    private static void pairs(ObjectNode job, Collection<Flow> flows) {
        ArrayNode entries = Facets.facet(
                        job, "lineage", Facets.SPEC + "facets/1-0-0/LineageFacet.json#/$defs/LineageJobFacet")
                .putArray("entries");
        for (Flow flow : flows) {
            ObjectNode entry = flow.output() == null
                    ? entries.objectNode().put("type", "JOB")
                    : Facets.name(flow.output()).put("type", "DATASET");
            ArrayNode inputs = entry.putArray("inputs");
            flow.inputs().forEach(input -> inputs.add(Facets.name(input).put("type", "DATASET")));
            entries.add(entry);
        }
    }

    private ObjectNode ddl(Declaration.Statement statement, List<Flow> writers) {
        ObjectNode event = event("ddl");
        declarationOf(event)
                .putObject("ddl")
                .put("statement", statement.sql())
                .put("time", statement.time().toString())
                .set("dataset", Facets.identified(statement.table(), origin));
        nameDatasets(event, writers);
        return event;
    }

    /** Other catalogs take an event without datasets for a job without edges. */
    private static void nameDatasets(ObjectNode event, Collection<Flow> flows) {
        flows.stream()
                .flatMap(flow -> flow.inputs().stream())
                .distinct()
                .forEach(input -> event.withArray("inputs").add(Facets.name(input)));
        flows.stream()
                .map(Flow::output)
                .filter(Objects::nonNull)
                .distinct()
                .forEach(output -> event.withArray("outputs").add(Facets.name(output)));
    }

    private static ObjectNode event(String says) {
        ObjectNode event = Json.MAPPER.createObjectNode();
        Facets.custom(event.putObject("run"), "declaration")
                .put("formatVersion", MetadataTopics.FORMAT_VERSION)
                .put("says", says);
        event.putObject("job");
        event.putArray("inputs");
        event.putArray("outputs");
        return event;
    }

    private static ObjectNode declarationOf(ObjectNode event) {
        return (ObjectNode) event.at("/run/facets/headwater_declaration");
    }

    /** Adds who says it and when, which is no part of an event's content. */
    private ObjectNode stamp(ObjectNode event, String type, Instant time, InstanceStatus status) {
        Instant micros = time.truncatedTo(ChronoUnit.MICROS);
        lastTime = micros.isAfter(lastTime) ? micros : lastTime.plus(1, ChronoUnit.MICROS);
        declarationOf(event).put("sequence", ++sequence).put("kind", status.kind());
        ObjectNode run = (ObjectNode) event.get("run");
        run.put("runId", status.instance().id());
        Facets.custom(run, "instance").setAll(Json.MAPPER.<ObjectNode>valueToTree(status.instance()));
        ObjectNode job = (ObjectNode) event.get("job");
        job.put("namespace", status.namespace()).put("name", status.name());
        Facets.standard(job, "jobType", "2-0-4", "JobTypeJobFacet")
                .put("processingType", "STREAMING")
                .put("integration", OTHER_PEOPLES.contains(status.kind()) ? "KAFKA" : "HEADWATER")
                .put("jobType", "JOB");
        return event.put("eventType", type)
                .put("eventTime", lastTime.toString())
                .put("producer", Facets.PRODUCER)
                .put("schemaURL", Facets.SPEC + "2-0-2/OpenLineage.json#/$defs/RunEvent");
    }

    private static String hash(ObjectNode content) {
        try {
            return HexFormat.of().formatHex(MessageDigest.getInstance("SHA-256").digest(Json.bytes(content)));
        } catch (NoSuchAlgorithmException e) {
            throw new IllegalStateException(e);
        }
    }
}
