package io.headwater.rules.sql;

import io.headwater.schematypes.ColumnType;
import io.headwater.schematypes.HeadwaterException;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A type as a CAST spells it.
 *
 * @param type null where the cast leaves the size open
 */
record TypeName(Kind kind, @Nullable ColumnType type) {
    private static final Pattern SIZE = Pattern.compile("\\(\\s*(\\d{1,7})\\s*(?:,\\s*(\\d{1,4})\\s*)?\\)");

    static TypeName parse(String spelled) {
        Matcher size = SIZE.matcher(spelled);
        boolean sized = size.find();
        int first = sized ? Integer.parseInt(size.group(1)) : 0;
        int second = sized && size.group(2) != null ? Integer.parseInt(size.group(2)) : 0;
        String name = size.replaceFirst(" ").strip().replaceAll("\\s+", " ").toLowerCase(Locale.ROOT);
        try {
            TypeName type = sized ? sized(name, first, second) : plain(name);
            if (type == null) {
                throw new ExpressionException(
                        "there is no type " + spelled.strip() + ". docs/expressions.md lists the types.");
            }
            return type;
        } catch (HeadwaterException e) {
            throw new ExpressionException(e.getMessage() + ".");
        }
    }

    private static @Nullable TypeName plain(String name) {
        return switch (name) {
            case "boolean", "bool" -> of(ColumnType.BOOLEAN);
            case "smallint", "int2" -> of(ColumnType.SMALLINT);
            case "integer", "int", "int4" -> of(ColumnType.INTEGER);
            case "bigint", "int8" -> of(ColumnType.BIGINT);
            case "numeric", "decimal" -> of(ColumnType.NUMERIC);
            case "real", "float4" -> of(ColumnType.REAL);
            case "double precision", "double", "float", "float8" -> of(ColumnType.DOUBLE);
            case "text", "varchar", "character varying" -> of(ColumnType.TEXT);
            case "char", "character" -> sized(name, 1, 0);
            case "bytea" -> of(ColumnType.BLOB);
            case "date" -> of(ColumnType.DATE);
            case "uuid" -> of(ColumnType.UUID);
            case "json", "jsonb" -> of(ColumnType.JSON);
            case "interval" -> new TypeName(Kind.INTERVAL, null);
            default -> {
                TypeName time = name.startsWith("time") ? sized(name, 0, 0) : null;
                yield time == null ? null : new TypeName(time.kind, null);
            }
        };
    }

    private static @Nullable TypeName sized(String name, int size, int scale) {
        return switch (name) {
            case "numeric", "decimal" -> size > Numbers.MAX_PRECISION ? null : of(new ColumnType.Decimal(size, scale));
            case "varchar", "character varying" -> size == 0 ? null : of(ColumnType.varchar(size));
            case "char", "character" -> of(new ColumnType.Text(size, true, false));
            case "time", "time without time zone" -> of(new ColumnType.Time(size));
            case "timestamp", "timestamp without time zone" -> of(new ColumnType.Timestamp(size));
            case "timestamptz", "timestamp with time zone" -> of(new ColumnType.Moment(size));
            default -> null;
        };
    }

    private static TypeName of(ColumnType type) {
        return new TypeName(Kind.of(type), type);
    }
}
