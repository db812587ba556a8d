package io.headwater.lineage.event;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import java.util.Iterator;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;

/**
 * Takes configuration and credentials out of an event. Emitters put whole configurations into facets of their own, so
 * only the facets named here stay.
 */
final class Stripping {
    private static final Set<String> EVENT =
            Set.of("eventType", "eventTime", "producer", "schemaURL", "run", "job", "inputs", "outputs", "dataset");
    private static final Set<String> SUBJECT =
            Set.of("runId", "namespace", "name", "facets", "inputFacets", "outputFacets");
    private static final Set<String> FACETS = Set.of(
            "catalog",
            "columnLineage",
            "dataQualityAssertions",
            "dataQualityMetrics",
            "dataSource",
            "datasetType",
            "documentation",
            "errorMessage",
            "externalQuery",
            "jobDependencies",
            "jobType",
            "lifecycleStateChange",
            "lineage",
            "nominalTime",
            "outputStatistics",
            "inputStatistics",
            "ownership",
            "parent",
            "processing_engine",
            "schema",
            "sourceCodeLocation",
            "sql",
            "storage",
            "symlinks",
            "tags",
            "version");
    private static final Set<String> NAMES =
            Set.of("name", "field", "type", "id", "held", "all", "_producer", "_schemaURL");
    private static final Pattern SECRET_KEY = Pattern.compile(Redaction.SECRET + "$", Pattern.CASE_INSENSITIVE);

    private Stripping() {}

    static void strip(ObjectNode event) {
        event.retain(EVENT);
        for (JsonNode part : event) {
            if (part.isArray()) {
                part.forEach(Stripping::keepKnownFacets);
            } else {
                keepKnownFacets(part);
            }
        }
        redact("", event);
    }

    private static void keepKnownFacets(JsonNode json) {
        if (json instanceof ObjectNode subject) {
            for (JsonNode facets : subject.retain(SUBJECT)) {
                facets.properties()
                        .removeIf(facet -> !FACETS.contains(facet.getKey())
                                && !facet.getKey().startsWith("headwater_"));
            }
        }
    }

    private static JsonNode redact(String key, JsonNode json) {
        if (json instanceof TextNode) {
            String text = json.textValue();
            String kept = redact(key, text);
            return kept.equals(text) ? json : TextNode.valueOf(kept);
        }
        if (json instanceof ArrayNode array) {
            for (int i = 0; i < array.size(); i++) {
                array.set(i, redact(key, array.get(i)));
            }
        }
        for (Iterator<Map.Entry<String, JsonNode>> members = json.properties().iterator(); members.hasNext(); ) {
            Map.Entry<String, JsonNode> member = members.next();
            if (member.getValue().isValueNode() && namesSecret(member.getKey())) {
                members.remove();
            } else {
                member.setValue(redact(member.getKey(), member.getValue()));
            }
        }
        return json;
    }

    private static String redact(String key, String text) {
        if (key.equals("namespace") || key.equals("uri")) {
            return Namespaces.clean(text);
        }
        return NAMES.contains(key) ? Redaction.ofName(text) : Redaction.ofText(text);
    }

    private static boolean namesSecret(String key) {
        return !NAMES.contains(key)
                && !SUBJECT.contains(key)
                && SECRET_KEY.matcher(key).find();
    }
}
