package io.headwater.lineage.observe;

import io.headwater.lineage.event.Column;
import io.headwater.lineage.event.Redaction;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.avro.Schema;

/** Lists an Avro schema's fields, nested ones under their dotted paths. */
final class AvroColumns {
    /** A small schema can name billions of paths by reusing its records; past this many, records stay closed. */
    private static final int MOST_NESTED = 10_000;

    private final Map<String, Column> columns = new LinkedHashMap<>();
    private final Set<String> enclosing = new HashSet<>();

    private AvroColumns() {}

    static List<Column> of(Schema schema) {
        AvroColumns list = new AvroColumns();
        list.addFields("", schema);
        if (list.columns.isEmpty()) {
            list.add("value", schema, "");
        }
        return new ArrayList<>(list.columns.values());
    }

    private void addFields(String prefix, Schema schema) {
        switch (schema.getType()) {
            case UNION -> schema.getTypes().forEach(branch -> addFields(prefix, branch));
            case ARRAY -> addFields(prefix, schema.getElementType());
            case MAP -> addFields(prefix, schema.getValueType());
            case RECORD -> {
                if (columns.size() < MOST_NESTED && enclosing.add(schema.getFullName())) {
                    for (Schema.Field field : schema.getFields()) {
                        if (add(prefix + field.name(), field.schema(), field.doc() == null ? "" : field.doc())) {
                            addFields(prefix + field.name() + ".", field.schema());
                        }
                    }
                    enclosing.remove(schema.getFullName());
                }
            }
            default -> {}
        }
    }

    private boolean add(String path, Schema schema, String doc) {
        Column column = new Column(
                path,
                type(schema),
                schema.isNullable(),
                false,
                null,
                doc.isEmpty() ? null : Redaction.ofText(doc),
                null);
        return columns.putIfAbsent(path, column) == null;
    }

    private static String type(Schema schema) {
        String logical = schema.getProp("logicalType");
        if (logical != null) {
            Object precision = schema.getObjectProp("precision");
            Object length = schema.getObjectProp("length");
            if (precision != null) {
                return logical + "(" + precision + "," + schema.getObjectProps().getOrDefault("scale", 0) + ")";
            }
            return length == null ? logical : logical + "(" + length + ")";
        }
        return switch (schema.getType()) {
            case UNION ->
                schema.getTypes().stream()
                        .filter(branch -> branch.getType() != Schema.Type.NULL)
                        .map(AvroColumns::type)
                        .collect(Collectors.joining(" | "));
            case ARRAY -> "array<" + type(schema.getElementType()) + ">";
            case MAP -> "map<" + type(schema.getValueType()) + ">";
            case FIXED -> "fixed(" + schema.getFixedSize() + ")";
            case ENUM -> "enum(" + String.join(",", schema.getEnumSymbols()) + ")";
            default -> schema.getType().getName();
        };
    }
}
