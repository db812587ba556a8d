package io.headwater.databases.postgres;

import static io.headwater.schematypes.ColumnType.UNBOUNDED;

import io.headwater.databases.NativeType;
import io.headwater.schematypes.ColumnType;
import io.headwater.schematypes.ColumnType.Binary;
import io.headwater.schematypes.ColumnType.Decimal;
import io.headwater.schematypes.ColumnType.Int;
import io.headwater.schematypes.ColumnType.Moment;
import io.headwater.schematypes.ColumnType.Text;
import io.headwater.schematypes.ColumnType.Time;
import io.headwater.schematypes.ColumnType.Timestamp;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** PostgreSQL's types, spelled as its function {@code format_type} spells them. */
public final class PostgresTypes {
    private static final int MAX_DIGITS = 6;
    private static final int MAX_PRECISION = 1000;
    private static final int MAX_LENGTH = 10_485_760;
    private static final Map<ColumnType, String> PLAIN = Map.of(
            ColumnType.BOOLEAN, "boolean",
            ColumnType.NUMERIC, "numeric",
            ColumnType.REAL, "real",
            ColumnType.DOUBLE, "double precision",
            ColumnType.DATE, "date",
            ColumnType.UUID, "uuid",
            // jsonb would reorder and respell a document.
            ColumnType.JSON, "json");

    private PostgresTypes() {}

    /** Null for a type that is not supported. */
    public static @Nullable ColumnType logical(String text) {
        NativeType type = NativeType.parse(text);
        return switch (type.name()) {
            case "boolean" -> ColumnType.BOOLEAN;
            case "smallint" -> ColumnType.SMALLINT;
            case "integer" -> ColumnType.INTEGER;
            case "bigint" -> ColumnType.BIGINT;
            case "numeric" ->
                type.size() == null ? ColumnType.NUMERIC : Decimal.holding(type.sizeOr(1), type.scaleOr(0));
            case "real" -> ColumnType.REAL;
            case "double precision" -> ColumnType.DOUBLE;
            case "character" -> new Text(type.sizeOr(1), true, false);
            case "character varying" -> ColumnType.varchar(type.sizeOr(UNBOUNDED));
            case "text", "bpchar" -> ColumnType.TEXT;
            case "bytea" -> ColumnType.BLOB;
            case "date" -> ColumnType.DATE;
            case "time without time zone" -> new Time(type.sizeOr(MAX_DIGITS));
            case "timestamp without time zone" -> new Timestamp(type.sizeOr(MAX_DIGITS));
            case "timestamp with time zone" -> new Moment(type.sizeOr(MAX_DIGITS));
            case "uuid" -> ColumnType.UUID;
            case "json", "jsonb" -> ColumnType.JSON;
            default -> null;
        };
    }

    /** Null if no type holds every value. */
    static @Nullable String nativeType(ColumnType type) {
        if (type instanceof Int integer) {
            return integer.signedBits() <= 16 ? "smallint" : integer.signedBits() <= 32 ? "integer" : "bigint";
        } else if (type instanceof Decimal decimal) {
            return decimal.precision() > MAX_PRECISION
                    ? "numeric"
                    : "numeric(" + decimal.precision() + "," + decimal.scale() + ")";
        } else if (type instanceof Text text) {
            return text.length() == UNBOUNDED || text.length() > MAX_LENGTH
                    ? "text"
                    : (text.fixed() ? "character(" : "character varying(") + text.length() + ")";
        } else if (type instanceof Binary) {
            return "bytea";
        } else if (type instanceof Time time) {
            return withDigits("time", time.digits(), "without");
        } else if (type instanceof Timestamp timestamp) {
            return withDigits("timestamp", timestamp.digits(), "without");
        } else if (type instanceof Moment moment) {
            return withDigits("timestamp", moment.digits(), "with");
        }
        return PLAIN.get(type);
    }

    private static @Nullable String withDigits(String name, int digits, String zone) {
        return digits > MAX_DIGITS ? null : name + "(" + digits + ") " + zone + " time zone";
    }
}
