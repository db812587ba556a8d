package io.headwater.databases.mysql;

import static io.headwater.schematypes.ColumnType.UNBOUNDED;

import io.headwater.schematypes.ColumnType;
import io.headwater.schematypes.ColumnType.Binary;
import io.headwater.schematypes.ColumnType.Bits;
import io.headwater.schematypes.ColumnType.Choice;
import io.headwater.schematypes.ColumnType.Decimal;
import io.headwater.schematypes.ColumnType.Elapsed;
import io.headwater.schematypes.ColumnType.Int;
import io.headwater.schematypes.ColumnType.Moment;
import io.headwater.schematypes.ColumnType.Other;
import io.headwater.schematypes.ColumnType.Text;
import io.headwater.schematypes.ColumnType.Timestamp;
import java.util.List;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A native type, taken apart. Its text is the catalog's {@code COLUMN_TYPE} without a default display width, then any
 * collation: {@code int unsigned}, {@code varchar(10) COLLATE latin1_swedish_ci}. Text of any other shape is no type.
 *
 * @param size 0 if there is none, as is {@code scale}
 * @param collation empty if there is none
 */
public record MySqlType(String name, int size, int scale, boolean unsigned, List<String> labels, String collation) {
    private static final Pattern LABEL = Pattern.compile("'(?:[^'\\\\]++|''|\\\\[\\\\0nr])*+'");
    private static final Pattern SHAPE = Pattern.compile("(?<name>[a-z][a-z0-9]*)"
            + "(?:\\((?:(?<size>\\d{1,5})(?:,(?<scale>\\d{1,2}))?|(?<labels>" + LABEL + "(?:," + LABEL + ")*+))\\))?"
            + "(?<unsigned> unsigned)?(?: zerofill)?(?: COLLATE (?<collation>\\w+))?");
    private static final Pattern ESCAPE = Pattern.compile("''|\\\\.");
    private static final Pattern DEFAULT_WIDTH =
            Pattern.compile("(?:tinyint\\(4|smallint\\(6|mediumint\\(9|int\\(11|bigint\\(20|year\\(4)\\)"
                    + "|(?:tinyint\\(3|smallint\\(5|mediumint\\(8|int\\(10|bigint\\(20)\\) unsigned");

    /** The text of a type, from the catalog's {@code COLUMN_TYPE} and {@code COLLATION_NAME}. */
    public static String spell(String columnType, @Nullable String collation) {
        // MariaDB notes a column's storage format in a comment.
        String type = columnType.replaceFirst(" /\\*[^']*\\*/$", "");
        if (DEFAULT_WIDTH.matcher(type).matches()) {
            return type.replaceFirst("\\(\\d+\\)", "");
        }
        return collation == null ? type : type + " COLLATE " + collation;
    }

    /** Null for text that is no type. */
    public static @Nullable MySqlType parse(String text) {
        Matcher parts = SHAPE.matcher(text);
        if (!parts.matches()) {
            return null;
        }
        return new MySqlType(
                parts.group("name"),
                Integer.parseInt(Objects.requireNonNullElse(parts.group("size"), "0")),
                Integer.parseInt(Objects.requireNonNullElse(parts.group("scale"), "0")),
                parts.group("unsigned") != null,
                LABEL.matcher(Objects.requireNonNullElse(parts.group("labels"), ""))
                        .results()
                        .map(label -> unquote(label.group()))
                        .toList(),
                Objects.requireNonNullElse(parts.group("collation"), ""));
    }

    /** The character set, with whose name each collation's begins; empty if there is none. */
    public String charset() {
        return collation.replaceFirst("_.*", "");
    }

    public ColumnType logical() {
        return switch (name) {
            case "tinyint" -> new Int(8, unsigned);
            case "smallint" -> new Int(16, unsigned);
            case "mediumint" -> new Int(24, unsigned);
            case "int" -> new Int(32, unsigned);
            case "bigint" -> unsigned ? new Decimal(20, 0) : ColumnType.BIGINT;
            case "year" -> ColumnType.SMALLINT;
            case "decimal" -> Decimal.holding(size == 0 ? 10 : size, scale);
            case "float" -> ColumnType.REAL;
            case "double" -> ColumnType.DOUBLE;
            case "char", "varchar" -> new Text(Math.max(size, 1), name.equals("char") && size > 0, false);
            case "tinytext", "text", "mediumtext", "longtext" -> ColumnType.TEXT;
            case "binary", "varbinary" -> new Binary(Math.max(size, 1), name.equals("binary") && size > 0);
            case "tinyblob", "blob", "mediumblob", "longblob", "vector" -> new Binary(UNBOUNDED, false);
            case "bit" -> new Bits(Math.max(size, 1), true);
            case "enum", "set" -> new Choice(labels, name.equals("set"));
            case "date" -> ColumnType.DATE;
            case "time" -> new Elapsed(size);
            case "datetime" -> new Timestamp(size);
            case "timestamp" -> new Moment(size);
            case "json" -> ColumnType.JSON;
            case "uuid" -> ColumnType.UUID;
            case "geometry",
                    "point",
                    "linestring",
                    "polygon",
                    "multipoint",
                    "multilinestring",
                    "multipolygon",
                    "geometrycollection",
                    "geomcollection" -> ColumnType.GEOMETRY;
            default -> new Other(name);
        };
    }

    private static String unquote(String label) {
        return ESCAPE.matcher(label.substring(1, label.length() - 1)).replaceAll(escape -> switch (escape.group()) {
            case "''" -> "'";
            case "\\0" -> "\0";
            case "\\n" -> "\n";
            case "\\r" -> "\r";
            default -> "\\\\";
        });
    }
}
