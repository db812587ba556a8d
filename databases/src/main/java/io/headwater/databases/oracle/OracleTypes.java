package io.headwater.databases.oracle;

import static io.headwater.schematypes.ColumnType.UNBOUNDED;

import io.headwater.databases.Capacity;
import io.headwater.databases.NativeType;
import io.headwater.schematypes.Column;
import io.headwater.schematypes.ColumnType;
import io.headwater.schematypes.ColumnType.Binary;
import io.headwater.schematypes.ColumnType.Decimal;
import io.headwater.schematypes.ColumnType.Elapsed;
import io.headwater.schematypes.ColumnType.Int;
import io.headwater.schematypes.ColumnType.Moment;
import io.headwater.schematypes.ColumnType.Other;
import io.headwater.schematypes.ColumnType.Text;
import io.headwater.schematypes.ColumnType.Timestamp;
import io.headwater.schematypes.ColumnType.ZonedTimestamp;
import io.headwater.schematypes.TableSchema;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Oracle's types, for a database in AL32UTF8 whose strings are not extended. */
final class OracleTypes {
    private static final int MAX_PRECISION = 38;

    /** Of a VARCHAR2, even if it is declared in characters. CHAR and RAW hold half as many. */
    private static final int MAX_BYTES = 4000;

    /** With the usual block of 8 KiB. */
    private static final int MAX_KEY_BYTES = 6000;

    private static final Pattern DAYS = Pattern.compile("INTERVAL DAY\\(\\d\\) TO SECOND\\((\\d)\\)");
    private static final Map<ColumnType, String> PLAIN = Map.of(
            ColumnType.BOOLEAN, "NUMBER(1,0)",
            ColumnType.NUMERIC, "NUMBER",
            ColumnType.REAL, "BINARY_FLOAT",
            ColumnType.DOUBLE, "BINARY_DOUBLE",
            ColumnType.DATE, "DATE",
            ColumnType.GEOMETRY, "BLOB");

    private OracleTypes() {}

    /** The type of a row of {@code ALL_TAB_COLUMNS}. */
    static String spell(ResultSet column) throws SQLException {
        String name = column.getString("DATA_TYPE");
        String precision = column.getString("DATA_PRECISION");
        String scale = column.getString("DATA_SCALE");
        return switch (name) {
            case "NUMBER" ->
                scale == null ? name : name + "(" + Objects.requireNonNullElse(precision, "38") + "," + scale + ")";
            case "FLOAT" -> name + "(" + precision + ")";
            case "CHAR", "VARCHAR2" ->
                name + "(" + column.getInt("CHAR_LENGTH")
                        + ("C".equals(column.getString("CHAR_USED")) ? " CHAR)" : " BYTE)");
            case "NCHAR", "NVARCHAR2" -> name + "(" + column.getInt("CHAR_LENGTH") + ")";
            case "RAW" -> name + "(" + column.getInt("DATA_LENGTH") + ")";
            default -> name;
        };
    }

    /** Null for object types, which have no text. */
    static @Nullable ColumnType logical(String text) {
        Matcher days = DAYS.matcher(text);
        if (days.matches()) {
            return new Elapsed(Integer.parseInt(days.group(1)));
        }
        NativeType type = parse(text);
        return switch (type.name()) {
            case "BOOLEAN" -> ColumnType.BOOLEAN;
            case "NUMBER" ->
                type.size() == null ? ColumnType.NUMERIC : Decimal.holding(type.sizeOr(1), type.scaleOr(0));
            case "FLOAT" -> ColumnType.NUMERIC;
            case "BINARY_FLOAT" -> ColumnType.REAL;
            case "BINARY_DOUBLE" -> ColumnType.DOUBLE;
            // CHAR(n BYTE) pads to n bytes, which may be fewer characters.
            case "CHAR", "NCHAR" -> new Text(type.sizeOr(1), !text.endsWith("BYTE)"), text.startsWith("N"));
            case "VARCHAR2", "NVARCHAR2", "CLOB", "NCLOB", "LONG" ->
                new Text(type.sizeOr(UNBOUNDED), false, text.startsWith("N"));
            case "RAW", "BLOB", "LONG RAW" -> new Binary(type.sizeOr(UNBOUNDED), false);
            case "DATE" -> new Timestamp(0);
            case "TIMESTAMP" -> new Timestamp(type.sizeOr(6));
            case "TIMESTAMP WITH TIME ZONE" -> new ZonedTimestamp(type.sizeOr(6));
            case "TIMESTAMP WITH LOCAL TIME ZONE" -> new Moment(type.sizeOr(6));
            case "INTERVAL YEAR TO MONTH" -> ColumnType.INTERVAL;
            case "JSON" -> ColumnType.JSON;
            case "XMLTYPE" -> ColumnType.XML;
            case "ROWID", "UROWID" -> new Other(type.name());
            default -> null;
        };
    }

    static String nativeType(ColumnType type) {
        if (type instanceof Int integer) {
            return nativeType(new Decimal(integer.digits(), 0));
        } else if (type instanceof Decimal decimal) {
            return decimal.precision() > MAX_PRECISION
                    ? "NUMBER"
                    : "NUMBER(" + decimal.precision() + "," + decimal.scale() + ")";
        } else if (type instanceof Text text) {
            return text(text);
        } else if (type instanceof Binary binary) {
            return binary.length() == UNBOUNDED || binary.length() > MAX_BYTES / 2
                    ? "BLOB"
                    : "RAW(" + binary.length() + ")";
        } else if (type instanceof Timestamp timestamp) {
            return "TIMESTAMP(" + timestamp.digits() + ")";
        } else if (type instanceof Moment moment) {
            return nativeType(new ZonedTimestamp(moment.digits()));
        } else if (type instanceof ZonedTimestamp timestamp) {
            return "TIMESTAMP(" + timestamp.digits() + ") WITH TIME ZONE";
        } else if (type instanceof Elapsed elapsed) {
            return "INTERVAL DAY(9) TO SECOND(" + elapsed.digits() + ")";
        }
        return PLAIN.containsKey(type) ? PLAIN.get(type) : nativeType(Capacity.asText(type));
    }

    /** Neither a large object nor a timestamp with time zone can be a key, and a LONG cannot be merged. */
    static TableSchema fit(TableSchema table) {
        int share = MAX_KEY_BYTES / Math.max(1, table.key().size());
        return table.map(column -> {
            ColumnType stored = stored(column);
            String type = column.typeText().startsWith("LONG") ? nativeType(stored) : column.typeText();
            if (table.isKey(column) && isLarge(type)) {
                type = nativeType(
                        stored instanceof Binary
                                ? new Binary(Math.min(share, MAX_BYTES / 2), false)
                                : ColumnType.varchar(Math.min(share, MAX_BYTES) / 4));
            } else if (table.isKey(column) && stored instanceof ZonedTimestamp zoned) {
                type = nativeType(
                        column.type() instanceof Moment ? new Timestamp(zoned.digits()) : Capacity.asText(zoned));
            }
            return column.withType(column.type(), type);
        });
    }

    /** The logical type of the column's native one. */
    static ColumnType stored(Column column) {
        return Objects.requireNonNull(logical(column.typeText()), column::toString);
    }

    static boolean isLarge(String type) {
        return type.matches("N?CLOB|BLOB|JSON|XMLTYPE|LONG.*");
    }

    static NativeType parse(String text) {
        return NativeType.parse(text.replaceFirst("^((?:VAR)?CHAR2?\\(\\d+) (?:CHAR|BYTE)\\)$", "$1)"));
    }

    /** A character takes up to four bytes, or two UTF-16 units. */
    private static String text(Text text) {
        long bytes = 4L * text.length();
        if (text.length() == UNBOUNDED || bytes > MAX_BYTES) {
            return text.national() ? "NCLOB" : "CLOB";
        } else if (text.national()) {
            return "NVARCHAR2(" + 2 * text.length() + ")";
        }
        return (text.fixed() && bytes <= MAX_BYTES / 2 ? "CHAR(" : "VARCHAR2(") + text.length() + " CHAR)";
    }
}
