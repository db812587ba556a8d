package io.headwater.metadata;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.List;
import java.util.Locale;
import java.util.Objects;

/** Writes datasets, and what is said about them, as OpenLineage JSON. */
final class Facets {
    static final String SPEC = "https://openlineage.io/spec/";
    static final String PRODUCER = "urn:headwater:metadata:" + Objects.requireNonNullElse(Origin.RELEASE, "dev");

    private Facets() {}

    /** Adds one of OpenLineage's own facets to a run, job or dataset. */
    static ObjectNode standard(ObjectNode owner, String key, String version, String type) {
        return facet(owner, key, SPEC + "facets/" + version + "/" + type + ".json#/$defs/" + type);
    }

    /** Adds one of Headwater's facets to a run, job or dataset. */
    static ObjectNode custom(ObjectNode owner, String name) {
        return facet(owner, "headwater_" + name, "urn:headwater:facet:" + name + ":" + MetadataTopics.FORMAT_VERSION);
    }

    static ObjectNode facet(ObjectNode owner, String key, String schema) {
        ObjectNode facets = owner.has("facets") ? (ObjectNode) owner.get("facets") : owner.putObject("facets");
        return facets.putObject(key).put("_producer", PRODUCER).put("_schemaURL", schema);
    }

    static ObjectNode name(Dataset dataset) {
        return Json.MAPPER
                .createObjectNode()
                .put("namespace", dataset.namespace())
                .put("name", dataset.name());
    }

    /** The dataset's name, and the facet that tells it from others of that name. */
    static ObjectNode identified(Dataset dataset, Origin origin) {
        Dataset.Source source = dataset.source();
        ObjectNode json = name(dataset);
        ObjectNode facet =
                custom(json, "source").put("kind", label(source.kind())).put("engine", source.scheme());
        String clusterId = source.clusterId() == null && dataset.namespace().equals(origin.kafkaNamespace())
                ? origin.clusterId()
                : source.clusterId();
        if (clusterId != null) {
            facet.put("clusterId", clusterId);
        }
        if (source.loopback()) {
            facet.put("machine", origin.host());
        }
        return json;
    }

    static ObjectNode described(Dataset dataset, Origin origin) {
        ObjectNode json = identified(dataset, origin);
        if (!dataset.columns().isEmpty()) {
            ArrayNode fields =
                    standard(json, "schema", "1-2-0", "SchemaDatasetFacet").putArray("fields");
            for (Column column : dataset.columns()) {
                ObjectNode field = fields.addObject()
                        .put("name", column.name())
                        .put("type", column.type())
                        .put("nullable", column.nullable())
                        .put("key", column.key());
                if (column.logicalType() != null) {
                    field.put("logicalType", column.logicalType());
                }
                if (column.id() != null) {
                    field.put("columnId", column.id());
                }
            }
        }
        about(json, "Dataset", dataset.about(), dataset.columns());
        return json;
    }

    /** Adds description, owners and tags to a {@code subject}, which is {@code Job} or {@code Dataset}. */
    static void about(ObjectNode json, String subject, About about, List<Column> columns) {
        if (about.description() != null) {
            standard(json, "documentation", "1-1-0", "Documentation" + subject + "Facet")
                    .put("description", about.description());
        }
        if (!about.owners().isEmpty()) {
            ArrayNode owners = standard(json, "ownership", "1-0-1", "Ownership" + subject + "Facet")
                    .putArray("owners");
            about.owners().forEach(owner -> owners.addObject().put("name", owner));
        }
        ArrayNode tags = json.arrayNode();
        about.tags().forEach(tag -> addTag(tags, tag));
        columns.forEach(column -> column.tags().forEach(tag -> addTag(tags, tag).put("field", column.name())));
        if (!tags.isEmpty()) {
            standard(json, "tags", "1-0-0", "Tags" + subject + "Facet").set("tags", tags);
        }
    }

    static void columnLineage(ObjectNode output, List<ColumnEdge> edges) {
        if (edges.isEmpty()) {
            return;
        }
        ObjectNode facet = standard(output, "columnLineage", "1-2-0", "ColumnLineageDatasetFacet");
        ObjectNode fields = facet.putObject("fields");
        for (ColumnEdge edge : edges) {
            ObjectNode input = name(edge.from()).put("field", edge.fromColumn());
            ObjectNode transformation = input.putArray("transformations")
                    .addObject()
                    .put("type", edge.use().direct() ? "DIRECT" : "INDIRECT")
                    .put("subtype", edge.use().name())
                    .put("masking", edge.masking())
                    .put("certainty", label(edge.certainty()));
            if (edge.expression() != null) {
                transformation.put("description", edge.expression());
            }
            String column = edge.toColumn();
            if (column == null) {
                facet.withArray("dataset").add(input);
            } else {
                ObjectNode field = fields.has(column) ? (ObjectNode) fields.get(column) : fields.putObject(column);
                field.withArray("inputFields").add(input);
            }
        }
    }

    static String label(Enum<?> value) {
        return value.name().toLowerCase(Locale.ROOT);
    }

    private static ObjectNode addTag(ArrayNode tags, String tag) {
        return tags.addObject().put("key", tag).put("value", "true");
    }
}
