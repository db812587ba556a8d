package io.headwater.databases.oracle;

import io.headwater.databases.BatchWriter.Binder;
import io.headwater.databases.Capacity;
import io.headwater.databases.ResultRows;
import io.headwater.databases.ResultRows.Getter;
import io.headwater.schematypes.Column;
import io.headwater.schematypes.ColumnType;
import io.headwater.schematypes.ColumnType.Binary;
import io.headwater.schematypes.ColumnType.Elapsed;
import io.headwater.schematypes.ColumnType.Moment;
import io.headwater.schematypes.ColumnType.Text;
import io.headwater.schematypes.ColumnType.Timestamp;
import io.headwater.schematypes.Special;
import io.headwater.schematypes.Values;
import java.math.BigDecimal;
import java.sql.Types;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.time.Period;
import java.time.ZoneOffset;
import java.time.temporal.Temporal;
import java.util.Locale;
import java.util.function.Function;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import oracle.jdbc.OraclePreparedStatement;
import oracle.sql.NUMBER;

/** Values into and out of Oracle's driver. */
final class OracleValues {
    private static final Pattern NUMBER = Pattern.compile("[\\d.]+");

    /** Oracle's calendar is Julian up to the first of these days, and skips from there to the second. */
    private static final LocalDate LAST_JULIAN = LocalDate.of(1582, 10, 4);

    private static final LocalDate FIRST_GREGORIAN = LocalDate.of(1582, 10, 15);

    private OracleValues() {}

    static Binder binder(Column column) {
        ColumnType stored = OracleTypes.stored(column);
        return (statement, parameter, given) -> {
            Object value = given == null ? null : exact(column, stored, given);
            if (value == null) {
                statement.setNull(parameter, stored instanceof Binary ? Types.VARBINARY : Types.VARCHAR);
            } else if (value instanceof String text && stored instanceof Text type && type.national()) {
                statement.setNString(parameter, text);
            } else if (value instanceof Double number && statement instanceof OraclePreparedStatement oracle) {
                // Otherwise it would go as a decimal NUMBER, which has neither its range nor NaN.
                oracle.setBinaryDouble(parameter, number);
            } else if (value instanceof Float number && statement instanceof OraclePreparedStatement oracle) {
                oracle.setBinaryFloat(parameter, number);
            } else {
                statement.setObject(parameter, value);
            }
        };
    }

    static String literal(Column column, Object given) {
        Object value = convert(OracleTypes.stored(column), given);
        String text = Values.text(value);
        if (value instanceof Temporal) {
            return "TIMESTAMP '"
                    + text.replace('T', ' ').replace("Z", "+00:00").replaceFirst("[+-]\\d\\d:\\d\\d$", " $0") + "'";
        } else if (value instanceof Double || value instanceof Float) {
            return Double.isFinite(((Number) value).doubleValue())
                    ? "CAST('" + text + "' AS " + column.typeText() + ")"
                    : text.replaceFirst("[A-Z]", column.typeText() + "_$0").toUpperCase(Locale.ROOT);
        } else if (value instanceof Number || value instanceof Boolean) {
            return text;
        }
        return value instanceof byte[] ? "HEXTORAW('" + text + "')" : "'" + text.replace("'", "''") + "'";
    }

    static Getter getter(Column column) {
        ColumnType type = column.type();
        ColumnType stored = OracleTypes.stored(column);
        if (stored instanceof Elapsed) {
            return ResultRows.parsing(OracleValues::duration);
        } else if (stored.equals(ColumnType.INTERVAL)) {
            return ResultRows.parsing(OracleValues::months);
        } else if (stored.valueClass() == String.class) {
            return ResultRows.parsing(text -> Values.parseOrSpecial(type, text));
        } else if (stored instanceof Binary) {
            return (row, index) -> row.getBytes(index);
        } else if (stored instanceof Timestamp) {
            return as(
                    LocalDateTime.class,
                    local -> type instanceof Moment
                            ? local.toInstant(ZoneOffset.UTC)
                            : type.equals(ColumnType.DATE) ? local.toLocalDate() : local);
        } else if (type instanceof Moment) {
            return as(OffsetDateTime.class, OffsetDateTime::toInstant);
        } else if (stored.valueClass() == BigDecimal.class) {
            return as(
                    BigDecimal.class,
                    number -> type.equals(ColumnType.BOOLEAN)
                            ? (Object) (number.signum() != 0)
                            : type instanceof ColumnType.Int
                                    ? (Object) number.longValueExact()
                                    : decimal(number, type));
        }
        return as(type.valueClass(), value -> value);
    }

    /** Oracle keeps no scale with a value, so a NUMBER that declares none has no trailing zeros. */
    static Object decimal(BigDecimal number, ColumnType type) {
        BigDecimal shortest = number.stripTrailingZeros();
        return Values.widen(shortest.scale() < 0 ? shortest.setScale(0) : shortest, type);
    }

    /** Of the column's very type, since Oracle uses no index on a column that it has to convert. */
    static String comparable(Column column, Object value) {
        String literal = literal(column, value);
        if (column.type() instanceof Text text && text.national()) {
            // A literal is in the database's character set, which may lack these characters.
            return value.toString()
                    .chars()
                    .mapToObj(unit -> String.format(Locale.ROOT, "\\%04X", unit))
                    .collect(Collectors.joining("", "CAST(UNISTR('", "') AS " + column.typeText() + ")"));
        }
        return value instanceof Temporal ? "CAST(" + literal + " AS " + column.typeText() + ")" : literal;
    }

    private static <T> Getter as(Class<T> fetched, Function<T, Object> convert) {
        return (row, index) -> {
            T value = row.getObject(index, fetched);
            return value == null ? null : convert.apply(value);
        };
    }

    private static Object exact(Column column, ColumnType stored, Object given) {
        Capacity.require(
                !(given instanceof Special) || (stored instanceof Text && !(column.type() instanceof ColumnType.Array)),
                "Oracle has no such value");
        Capacity.require(
                !given.equals("") && !(given instanceof byte[] bytes && bytes.length == 0),
                "it is empty, which Oracle would store as NULL");
        Capacity.require(stored, given);
        Object value = convert(stored, given);
        if (value instanceof BigDecimal number && number.signum() != 0) {
            // A NUMBER is an exponent and twenty digits to the base 100.
            BigDecimal digits = number.stripTrailingZeros();
            int exponent = digits.precision() - digits.scale();
            Capacity.require(
                    digits.precision() + (exponent & 1) <= 40 && exponent > -130 && exponent <= 126,
                    "it has more digits than Oracle keeps");
        } else if (value instanceof Temporal time) {
            LocalDate date = LocalDate.from(time);
            Capacity.require(
                    date.getYear() >= 1
                            && date.getYear() <= 9999
                            && !(date.isAfter(LAST_JULIAN) && date.isBefore(FIRST_GREGORIAN)),
                    "its day is not in Oracle's calendar from the year 1 to 9999");
        }
        return value;
    }

    private static Object convert(ColumnType stored, Object value) {
        if (stored instanceof Text) {
            return Values.text(value);
        } else if (value instanceof Boolean truth && !stored.equals(ColumnType.BOOLEAN)) {
            return truth ? 1L : 0L;
        } else if (value instanceof LocalDate date) {
            return date.atStartOfDay();
        } else if (value instanceof Instant instant) {
            return stored instanceof Timestamp
                    ? LocalDateTime.ofInstant(instant, ZoneOffset.UTC)
                    : instant.atOffset(ZoneOffset.UTC);
        } else if (value instanceof Duration duration) {
            Duration length = duration.abs();
            return String.format(
                    Locale.ROOT,
                    "%s%d %02d:%02d:%02d.%09d",
                    duration.isNegative() ? "-" : "",
                    length.toDays(),
                    length.toHoursPart(),
                    length.toMinutesPart(),
                    length.toSecondsPart(),
                    length.toNanosPart());
        } else if (value instanceof String text && stored.equals(ColumnType.INTERVAL)) {
            Capacity.require(text.matches("PT0S|P(-?\\d+Y)?(-?\\d+M)?"), "it is not a number of months");
            long months = text.equals("PT0S") ? 0 : Period.parse(text).toTotalMonths();
            return (months < 0 ? "-" : "") + Math.abs(months / 12) + "-" + Math.abs(months % 12);
        }
        return value;
    }

    /** From such text as {@code -1 2:3:4.5}. */
    static Object duration(String text) {
        Object[] parts = NUMBER.matcher(text).results().map(MatchResult::group).toArray();
        return Duration.parse((text.contains("-") ? "-" : "") + String.format(Locale.ROOT, "P%sDT%sH%sM%sS", parts));
    }

    /** From such text as {@code -1-2}. */
    static Object months(String text) {
        int[] parts = NUMBER.matcher(text)
                .results()
                .mapToInt(part -> Integer.parseInt(part.group()))
                .toArray();
        Period period = Period.of(parts[0], parts[1], 0).multipliedBy(text.startsWith("-") ? -1 : 1);
        return period.isZero() ? "PT0S" : period.toString();
    }
}
