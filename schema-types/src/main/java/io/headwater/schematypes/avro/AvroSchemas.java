package io.headwater.schematypes.avro;

import io.headwater.schematypes.Column;
import io.headwater.schematypes.ColumnType;
import io.headwater.schematypes.HeadwaterException;
import io.headwater.schematypes.Names;
import io.headwater.schematypes.TableName;
import io.headwater.schematypes.TableSchema;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.apache.avro.JsonProperties;
import org.apache.avro.Schema;
import org.apache.avro.Schema.Field;
import org.apache.avro.Schema.Type;
import org.jspecify.annotations.Nullable;

/** Table schemas as Avro record schemas, both ways. docs/records.md specifies the form. */
public final class AvroSchemas {
    private static final int VERSION = 1;
    private static final String FORMAT = "headwater.format";
    private static final String SCHEMA = "headwater.schema";
    private static final String ENGINE = "headwater.engine";
    private static final String KEY = "headwater.key";
    private static final String ID = "headwater.id";
    private static final String NAME = "headwater.name";
    private static final String NULLABLE = "headwater.nullable";
    private static final String NATIVE = "headwater.native";
    private static final String DEFAULT = "headwater.default";

    private AvroSchemas() {}

    /** The schema of the table's change records: its columns, then the metadata fields. */
    public static Schema toAvro(TableSchema table) {
        String name = Names.avro(table.name().table());
        // Avro forbids a record to be called like a primitive type.
        String recordName = name.matches("null|boolean|int|long|float|double|bytes|string") ? name + "_" : name;
        String schemaName = table.name().schema();
        String namespace = "headwater" + (schemaName.isEmpty() ? "" : "." + Names.avro(schemaName));

        List<Field> fields = new ArrayList<>();
        List<Field> oldFields = new ArrayList<>();
        for (Column column : table.columns()) {
            fields.add(describe(column));
            oldFields.add(field(column, null));
        }
        oldFields.add(optional(MetaField.SPECIAL.fieldName(), MetaField.specialSchema(), null));
        Schema before = Schema.createRecord("__before", null, namespace + "." + recordName, false, oldFields);
        for (MetaField meta : MetaField.values()) {
            fields.add(
                    meta == MetaField.CHANGE_TYPE
                            ? new Field(meta.fieldName(), meta.schema(before))
                            : optional(meta.fieldName(), meta.schema(before), null));
        }

        Schema schema = Schema.createRecord(recordName, null, namespace, false, fields);
        schema.addProp(FORMAT, VERSION);
        schema.addProp(NAME, table.name().table());
        schema.addProp(SCHEMA, schemaName);
        addIfPresent(schema, ENGINE, table.engine());
        schema.addProp(
                KEY, table.keyColumns().stream().map(c -> Names.avro(c.name())).toList());
        return schema;
    }

    /**
     * The table that an Avro record schema describes. Headwater's properties and metadata fields are all optional.
     *
     * @throws HeadwaterException naming each field whose type is not supported
     */
    public static TableSchema fromAvro(Schema schema) {
        String refusal = "Cannot read the schema " + schema.getFullName() + ": ";
        if (schema.getType() != Type.RECORD) {
            throw new HeadwaterException(refusal + "it is not a record, so it has no columns.");
        }
        if (schema.getObjectProp(FORMAT) instanceof Integer format && format > VERSION) {
            throw new HeadwaterException(refusal + "it has record format " + format + ". Upgrade Headwater.");
        }
        List<?> keyFields = schema.getObjectProp(KEY) instanceof List<?> list ? list : List.of();
        List<Column> columns = new ArrayList<>();
        List<String> problems = new ArrayList<>();
        for (Field field : schema.getFields()) {
            try {
                if (MetaField.named(field.name()) == null) {
                    columns.add(column(field, keyFields.contains(field.name()), isForeign(schema)));
                }
            } catch (HeadwaterException e) {
                problems.add("field " + field.name() + ": " + e.getMessage());
            }
        }
        if (!problems.isEmpty()) {
            throw new HeadwaterException(refusal + String.join("; ", problems) + ".");
        }
        List<String> key = keyFields.stream()
                .map(name -> schema.getField(name.toString()) == null
                        ? name.toString()
                        : id(schema.getField(name.toString())))
                .toList();
        TableName name = new TableName(property(schema, SCHEMA, ""), property(schema, NAME, schema.getName()));
        return new TableSchema(name, schema.getProp(ENGINE), columns, key);
    }

    /** The schema of a field's values other than null. */
    static Schema valueSchema(Schema schema) {
        if (!schema.isUnion()) {
            return schema;
        }
        List<Schema> values =
                schema.getTypes().stream().filter(s -> s.getType() != Type.NULL).toList();
        return values.size() == 1 ? values.get(0) : schema;
    }

    /** Whether someone other than Headwater made this record schema. */
    static boolean isForeign(Schema schema) {
        return schema.getObjectProp(FORMAT) == null;
    }

    private static Column column(Field field, boolean key, boolean foreign) {
        Schema value = valueSchema(field.schema());
        ColumnType type = foreign && NestedJson.isNested(value)
                ? ColumnType.JSON
                : AvroTypes.of(value).type();
        boolean nullable = !key && field.schema().isNullable() && !Boolean.FALSE.equals(field.getObjectProp(NULLABLE));
        return new Column(
                id(field),
                property(field, NAME, field.name()),
                type,
                nullable,
                field.getProp(NATIVE),
                field.getProp(DEFAULT),
                field.doc());
    }

    private static String id(Field field) {
        return property(field, ID, property(field, NAME, field.name()));
    }

    private static Field describe(Column column) {
        Field field = field(column, column.comment());
        field.addProp(ID, column.id());
        addIfPresent(field, NAME, field.name().equals(column.name()) ? null : column.name());
        field.addProp(NULLABLE, column.nullable());
        addIfPresent(field, NATIVE, column.nativeType());
        addIfPresent(field, DEFAULT, column.sqlDefault());
        return field;
    }

    private static Field field(Column column, @Nullable String doc) {
        return optional(Names.avro(column.name()), AvroTypes.schema(column.type()), doc);
    }

    private static Field optional(String name, Schema schema, @Nullable String doc) {
        return new Field(name, Schema.createUnion(Schema.create(Type.NULL), schema), doc, JsonProperties.NULL_VALUE);
    }

    private static String property(JsonProperties owner, String name, String otherwise) {
        return Objects.requireNonNullElse(owner.getProp(name), otherwise);
    }

    private static void addIfPresent(JsonProperties owner, String name, @Nullable String value) {
        if (value != null) {
            owner.addProp(name, value);
        }
    }
}
