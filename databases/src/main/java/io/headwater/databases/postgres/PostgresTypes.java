package io.headwater.databases.postgres;

import static io.headwater.schematypes.ColumnType.UNBOUNDED;

import io.headwater.databases.Capacity;
import io.headwater.databases.NativeType;
import io.headwater.schematypes.ColumnType;
import io.headwater.schematypes.ColumnType.Array;
import io.headwater.schematypes.ColumnType.Binary;
import io.headwater.schematypes.ColumnType.Bits;
import io.headwater.schematypes.ColumnType.Choice;
import io.headwater.schematypes.ColumnType.Decimal;
import io.headwater.schematypes.ColumnType.Elapsed;
import io.headwater.schematypes.ColumnType.Int;
import io.headwater.schematypes.ColumnType.Moment;
import io.headwater.schematypes.ColumnType.Other;
import io.headwater.schematypes.ColumnType.Text;
import io.headwater.schematypes.ColumnType.Time;
import io.headwater.schematypes.ColumnType.Timestamp;
import io.headwater.schematypes.ColumnType.ZonedTime;
import java.util.Map;
import java.util.regex.Pattern;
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
            ColumnType.XML, "xml",
            ColumnType.INTERVAL, "interval",
            ColumnType.GEOMETRY, "bytea",
            // jsonb would reorder and respell a document.
            ColumnType.JSON, "json");

    /** Names that the catalog never gives. */
    private static final Pattern SYNONYMS =
            Pattern.compile("(n?(var)?char|n?clob|blob|(var)?binary|varbit|bool|(tiny|medium)?int[248]?"
                    + "|float[48]?|double|dec(imal)?|time(stamp)?(tz)?|(small|big)?serial[248]?)(\\(.*\\))?");

    private PostgresTypes() {}

    /** Null for text that is no type. */
    public static @Nullable ColumnType logical(String text) {
        PostgresType type = PostgresType.parse(text);
        return type == null || SYNONYMS.matcher(type.name()).matches() ? null : logical(type);
    }

    /** The type as SQL names it, without the definition that its text may carry. */
    public static String declared(String text) {
        PostgresType type = PostgresType.parse(text);
        return type == null ? text : type.declared();
    }

    static ColumnType logical(PostgresType given) {
        PostgresType base = given.base();
        if (base.array()) {
            ColumnType element = logical(base.element());
            return element instanceof Array ? new Other(base.toString()) : new Array(element);
        } else if (base.kind() != PostgresType.Kind.PLAIN) {
            return base.kind() == PostgresType.Kind.ENUM ? new Choice(base.names(), false) : new Other(base.toString());
        }
        NativeType type = NativeType.parse(base.name());
        return switch (type.name().startsWith("interval ") ? "interval" : type.name()) {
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
            case "money" -> new Decimal(19, 2);
            case "time with time zone" -> new ZonedTime(type.sizeOr(MAX_DIGITS));
            case "interval" -> ColumnType.INTERVAL;
            case "xml" -> ColumnType.XML;
            case "bit" -> new Bits(type.sizeOr(1), true);
            case "bit varying" -> new Bits(type.sizeOr(UNBOUNDED), false);
            default -> new Other(base.name());
        };
    }

    static String nativeType(ColumnType type) {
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
        } else if (type instanceof ZonedTime time) {
            return withDigits("time", time.digits(), "with");
        } else if (type instanceof Elapsed elapsed) {
            return "interval(" + Math.min(elapsed.digits(), MAX_DIGITS) + ")";
        } else if (type instanceof Bits bits) {
            return (bits.fixed() ? "bit" : "bit varying")
                    + (bits.length() == UNBOUNDED ? "" : "(" + bits.length() + ")");
        } else if (type instanceof Array array) {
            return nativeType(array.element() instanceof Array ? ColumnType.TEXT : array.element()) + "[]";
        }
        return PLAIN.containsKey(type) ? PLAIN.get(type) : nativeType(Capacity.asText(type));
    }

    private static String withDigits(String name, int digits, String zone) {
        return name + "(" + Math.min(digits, MAX_DIGITS) + ") " + zone + " time zone";
    }
}
