package io.headwater.schematypes.avro;

import io.headwater.schematypes.ColumnType;
import java.util.Arrays;
import java.util.Locale;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.apache.avro.Schema;
import org.apache.avro.Schema.Type;
import org.jspecify.annotations.Nullable;

/** The fields that follow a record's columns, in the order in which they are written. */
enum MetaField {
    CHANGE_TYPE,
    SOURCE_SYSTEM,
    SOURCE_TRANSACTION,
    SOURCE_ROWID,
    SOURCE_POSITION,
    COMMIT_TIME,
    READ_TIME,
    BEFORE,
    SPECIAL,
    AUDIT;

    private static final Map<String, MetaField> BY_NAME =
            Arrays.stream(values()).collect(Collectors.toMap(MetaField::fieldName, Function.identity()));

    static @Nullable MetaField named(String fieldName) {
        return BY_NAME.get(fieldName);
    }

    static Schema specialSchema() {
        return Schema.createMap(Schema.create(Type.STRING));
    }

    String fieldName() {
        return "__" + name().toLowerCase(Locale.ROOT);
    }

    /** The schema of this field's values other than null, given that of the old row. */
    Schema schema(Schema before) {
        return switch (this) {
            case COMMIT_TIME, READ_TIME -> AvroTypes.schema(new ColumnType.Moment(6));
            case BEFORE -> before;
            case SPECIAL -> specialSchema();
            case AUDIT -> AvroAudit.SCHEMA;
            default -> Schema.create(Type.STRING);
        };
    }
}
