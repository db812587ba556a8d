package io.headwater.lineage.report;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.headwater.lineage.event.Times;
import io.headwater.lineage.graph.Dataset;
import io.headwater.lineage.graph.DatasetFacts;
import io.headwater.lineage.graph.Figures;
import io.headwater.lineage.graph.Health;
import io.headwater.lineage.graph.Node;
import io.headwater.lineage.graph.Service;
import io.headwater.lineage.graph.ServiceFacts;
import io.headwater.lineage.graph.View;
import io.headwater.metadata.InstanceStatus.Snapshot;
import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The parts that replies share. What is unknown, or false by default, is left out. */
public final class Json {
    private Json() {}

    public static ObjectNode object() {
        return JsonNodeFactory.instance.objectNode();
    }

    public static String label(Enum<?> value) {
        return value.name().toLowerCase(Locale.ROOT).replace('_', '-');
    }

    public static void put(ObjectNode json, String key, @Nullable String value) {
        if (value != null) {
            json.put(key, value);
        }
    }

    static void flag(ObjectNode json, String key, boolean value) {
        if (value) {
            json.put(key, true);
        }
    }

    static void time(ObjectNode json, String key, @Nullable Long micros) {
        if (micros != null) {
            json.put(key, Times.format(micros));
        }
    }

    static void texts(ObjectNode json, String key, Collection<String> values) {
        ArrayNode array = json.putArray(key);
        values.forEach(array::add);
    }

    static ObjectNode node(View view, Node node) {
        ObjectNode json = object().put("id", node.id())
                .put("kind", view.kind(node))
                .put("namespace", node.namespace())
                .put("name", node.name());
        if (node instanceof Dataset dataset) {
            DatasetFacts facts = view.facts(dataset);
            put(json, "engine", dataset.engine());
            flag(json, "observed", facts.observed() && facts.observation() != null);
            flag(json, "internal", facts.internal());
            return json.put("columnCount", facts.columns().size());
        }
        Service service = (Service) node;
        ServiceFacts facts = view.facts(service);
        put(json, "engine", facts.job().engine());
        put(json, "role", view.role(service));
        flag(json, "observed", service.namespace().equals(Service.GROUPS));
        flag(json, "disagreeing", facts.disagreeing());
        if (view.isPresent()) {
            Health health = view.health(service);
            figures(json.put("state", label(health.state())), health.figures());
        }
        return json;
    }

    static ObjectNode figures(ObjectNode json, Figures figures) {
        if (figures.rate() != null) {
            json.put("rate", figures.rate());
        }
        if (figures.lagRecords() != null) {
            json.put("lagRecords", figures.lagRecords());
        }
        if (figures.lagMillis() != null) {
            json.put("lagMs", figures.lagMillis());
        }
        if (figures.quality() != null) {
            json.put("quality", figures.quality());
        }
        return json;
    }

    static ObjectNode instance(Health.Instance instance) {
        ObjectNode json =
                object().put("id", instance.id()).put("host", instance.host()).put("state", label(instance.state()));
        put(json, "version", instance.version());
        time(json, "startedAt", instance.startedAt());
        time(json, "lastSeen", instance.lastSeen());
        return figures(json, instance.figures());
    }

    /** What a list of services, and a service's own page, say beyond its node. */
    static void status(ObjectNode json, Health health) {
        Long retained = health.retainedLogBytes();
        if (retained != null) {
            json.put("retainedLogBytes", retained);
        }
        List<Snapshot> snapshots = health.snapshots();
        if (!snapshots.isEmpty()) {
            progress(json.putObject("snapshot"), snapshots, health.figures().rate());
        }
        Health.Failure error = health.lastError();
        if (error != null) {
            json.putObject("lastError").put("time", Times.format(error.time())).put("message", error.message());
        }
    }

    /** Without an estimate for every table, or past them all, there is none for the whole. */
    private static void progress(ObjectNode json, List<Snapshot> snapshots, @Nullable Double rate) {
        long rows = snapshots.stream().mapToLong(Snapshot::rows).sum();
        json.put("tables", snapshots.size()).put("rows", rows);
        List<Long> left = snapshots.stream()
                .map(Snapshot::rowsLeft)
                .filter(Objects::nonNull)
                .toList();
        long rowsLeft = left.stream().mapToLong(Long::longValue).sum();
        if (left.size() == snapshots.size() && rowsLeft > 0) {
            json.put("estimatedRows", rows + rowsLeft);
            if (rate != null && rate > 0) {
                json.put("secondsLeft", (long) Math.ceil(rowsLeft / rate));
            }
        }
    }
}
