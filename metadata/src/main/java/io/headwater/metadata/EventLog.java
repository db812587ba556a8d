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
import java.util.List;
import java.util.Map;
import java.util.SortedSet;
import java.util.TreeMap;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** Turns one instance's declarations into the OpenLineage events that say what has changed. Knows no I/O. */
final class EventLog {
    private record Published(Flow flow, String hash) {}

    private final Origin origin;
    private final Map<String, Published> published = new HashMap<>();
    private String listHash = "";
    private long sequence;
    private Instant lastTime = Instant.EPOCH;

    EventLog(Origin origin) {
        this.origin = origin;
    }

    /** The events that follow those returned so far. */
    List<ObjectNode> next(@Nullable Declaration declaration, InstanceStatus status) {
        List<ObjectNode> events = new ArrayList<>();
        if (declaration != null && declaration.retired()) {
            return List.of(stamp(event("retire"), "COMPLETE", declaration.changedAt(), status));
        }
        if (declaration != null) {
            for (ObjectNode event : changes(declaration)) {
                events.add(stamp(event, sequence == 0 ? "START" : "RUNNING", declaration.changedAt(), status));
            }
        }
        if (status.heartbeatMillis() == 0 && sequence > 0) {
            String type = status.state() == ServiceState.FAILED ? "FAIL" : "COMPLETE";
            events.add(stamp(event("end"), type, Instant.ofEpochMilli(status.time()), status));
        }
        return events;
    }

    private List<ObjectNode> changes(Declaration declaration) {
        List<ObjectNode> events = new ArrayList<>();
        boolean withdrawn = published.keySet().retainAll(declaration.flows().keySet());
        for (Flow flow : declaration.flows().values()) {
            addIfChanged(flow, events);
        }
        declaration.statements().forEach(statement -> events.add(ddl(statement, declaration)));
        boolean described = !published.isEmpty()
                && (declaration.topology() != null || !declaration.about().equals(About.NOTHING));
        if (declaration.serviceFlows() != null || withdrawn || described) {
            ObjectNode list = list(declaration);
            String hash = hash(list);
            // A flow may have come and gone since the last list; the same list then has to be said again.
            if (withdrawn || !hash.equals(listHash)) {
                events.add(list);
                listHash = hash;
            }
        }
        return events;
    }

    @SuppressWarnings("ReferenceEquality") // Only the same object is sure to say the same about its datasets.
    private void addIfChanged(Flow flow, List<ObjectNode> events) {
        Published before = published.get(flow.id());
        if (before != null && before.flow() == flow) {
            return;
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
        if (before == null || !before.hash().equals(hash)) {
            events.add(event);
        }
        published.put(flow.id(), new Published(flow, hash));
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

    private ObjectNode ddl(Declaration.Statement statement, Declaration declaration) {
        ObjectNode event = event("ddl");
        declarationOf(event)
                .putObject("ddl")
                .put("statement", statement.sql())
                .put("time", statement.time().toString())
                .set("dataset", Facets.identified(statement.table(), origin));
        nameDatasets(
                event,
                declaration.flows().values().stream()
                        .filter(flow -> statement.table().equals(flow.output()))
                        .toList());
        return event;
    }

    /** Other catalogs take an event without datasets for a job without edges. */
    private static void nameDatasets(ObjectNode event, Collection<Flow> flows) {
        flows.stream()
                .flatMap(flow -> flow.inputs().stream())
                .distinct()
                .forEach(input -> event.withArray("inputs").add(Facets.name(input)));
        flows.stream()
                .<Dataset>mapMulti((flow, outputs) -> {
                    if (flow.output() != null) {
                        outputs.accept(flow.output());
                    }
                })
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
                .put("integration", "HEADWATER")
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
