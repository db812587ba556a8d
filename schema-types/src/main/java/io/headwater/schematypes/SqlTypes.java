package io.headwater.schematypes;

import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads a type as people and catalogs spell it, whatever the engine, well enough to tell what widens to what. */
public final class SqlTypes {
    private static final Pattern SIZE = Pattern.compile("\\( ?(\\d{1,9})(?: ?, ?(\\d{1,9}))?(?: char| byte)? ?\\)");

    private SqlTypes() {}

    /** Null for a type that is not known here. */
    public static @Nullable ColumnType parse(String text) {
        String spelled = text.toLowerCase(Locale.ROOT).replaceAll("\\s+", " ");
        Matcher size = SIZE.matcher(spelled);
        boolean sized = size.find();
        int first = sized ? Integer.parseInt(size.group(1)) : -1;
        int second = sized && size.group(2) != null ? Integer.parseInt(size.group(2)) : 0;
        String name = size.replaceFirst(" ").replaceAll(" +", " ").strip();
        try {
            return named(name.replace(" unsigned", ""), name.endsWith(" unsigned"), first, second);
        } catch (HeadwaterException impossibleSize) {
            return null;
        }
    }

    /** Whether an expression that is valid for one type is valid for the other. */
    public static boolean sameFamily(ColumnType one, ColumnType other) {
        return family(one).equals(family(other));
    }

    private static Class<?> family(ColumnType type) {
        return Number.class.isAssignableFrom(type.valueClass()) ? Number.class : type.getClass();
    }

    private static @Nullable ColumnType named(String name, boolean unsigned, int size, int scale) {
        int length = Math.max(size, ColumnType.UNBOUNDED);
        int digits = size < 0 ? 6 : size;
        return switch (name) {
            case "boolean", "bool" -> ColumnType.BOOLEAN;
            case "tinyint" -> new ColumnType.Int(8, unsigned);
            case "smallint", "int2", "int16", "short" -> new ColumnType.Int(16, unsigned);
            case "mediumint" -> new ColumnType.Int(24, unsigned);
            case "integer", "int", "int4", "int32", "serial" -> new ColumnType.Int(32, unsigned);
            case "bigint", "int8", "int64", "long", "bigserial" ->
                unsigned ? new ColumnType.Decimal(20, 0) : ColumnType.BIGINT;
            case "numeric", "decimal", "number" ->
                size < 0 ? ColumnType.NUMERIC : ColumnType.Decimal.holding(size, scale);
            case "real", "float4", "binary_float" -> ColumnType.REAL;
            case "double", "double precision", "float", "float8", "binary_double" -> ColumnType.DOUBLE;
            case "varchar", "varchar2", "character varying", "text", "string", "clob", "mediumtext", "longtext" ->
                ColumnType.varchar(length);
            case "nvarchar", "nvarchar2", "nclob" -> new ColumnType.Text(length, false, true);
            case "char", "character", "nchar" -> new ColumnType.Text(Math.max(size, 1), true, name.equals("nchar"));
            case "varbinary", "raw", "bytea", "bytes", "blob", "mediumblob", "longblob" ->
                new ColumnType.Binary(length, false);
            case "binary" -> new ColumnType.Binary(Math.max(size, 1), true);
            case "date" -> ColumnType.DATE;
            case "time", "time without time zone" -> new ColumnType.Time(digits);
            case "timestamp", "datetime", "timestamp without time zone" -> new ColumnType.Timestamp(digits);
            case "timestamptz", "timestamp with time zone" -> new ColumnType.Moment(digits);
            case "uuid" -> ColumnType.UUID;
            case "json", "jsonb" -> ColumnType.JSON;
            default -> null;
        };
    }
}
