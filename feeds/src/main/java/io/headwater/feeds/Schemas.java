package io.headwater.feeds;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.dataformat.yaml.YAMLMapper;
import io.headwater.schematypes.Column;
import io.headwater.schematypes.ColumnType;
import io.headwater.schematypes.TableSchema;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;

/** The JSON Schemas of a feed's records. They use only what draft 4 and AsyncAPI's dialect have in common. */
final class Schemas {
    private static final JsonNode PARTS = load();

    private Schemas() {}

    /** Of records that are alike for every table. */
    static ObjectNode of(Kind kind) {
        return PARTS.get(kind.name()).deepCopy();
    }

    /** Of one table's inserts, updates, deletes, upserts and truncates. */
    static ObjectNode changes(TableSchema table) {
        ObjectNode schema = anyChanges().put("title", table.name().toString());
        ObjectNode members = schema.withObjectProperty("properties");
        members.withObjectProperty("qual_table")
                .putArray("enum")
                .add(table.name().toString());
        ObjectNode columns = Json.object();
        for (Column column : table.columns()) {
            List<String> types = new ArrayList<>(types(column.type()));
            if (column.nullable()) {
                types.add("null");
            }
            columns.putObject(column.name())
                    .put("description", column.typeText() + (column.comment() == null ? "" : ". " + column.comment()))
                    .set("type", Json.tree(types));
        }
        members.withObjectProperty("before").set("properties", columns);
        members.withObjectProperty("after").set("properties", columns);
        return schema;
    }

    /** The same for a table that is not known yet. */
    static ObjectNode anyChanges() {
        return PARTS.get("CHANGE").deepCopy();
    }

    /** Of the CloudEvents envelope around records of this schema. */
    static ObjectNode envelope(JsonNode data) {
        ObjectNode schema = PARTS.get("ENVELOPE").deepCopy();
        schema.withObjectProperty("properties").set("data", data);
        return schema;
    }

    /** A schema as a feed sends it. */
    static byte[] record(String id, ObjectNode schema) {
        return Json.bytes(Json.object()
                .put("$schema", "http://json-schema.org/draft-04/schema#")
                .put("id", "urn:headwater:" + id)
                .setAll(schema));
    }

    /** The JSON types of a column's values, the usual one first. */
    static List<String> types(ColumnType type) {
        if (type instanceof ColumnType.Int whole) {
            return whole.bits() == 64 ? List.of("integer", "string") : List.of("integer");
        }
        if (type instanceof ColumnType.Float32 || type instanceof ColumnType.Float64) {
            return List.of("number", "string");
        }
        return List.of(type instanceof ColumnType.Bool ? "boolean" : "string");
    }

    private static JsonNode load() {
        try (InputStream parts = Schemas.class.getResourceAsStream("records.yaml")) {
            return new YAMLMapper().readTree(parts);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
