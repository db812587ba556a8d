package io.headwater.databases.mysql;

import io.headwater.databases.Capacity;
import io.headwater.schematypes.Column;
import io.headwater.schematypes.ColumnType;
import io.headwater.schematypes.Special;
import io.headwater.schematypes.Values;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.util.Base64;
import java.util.regex.Pattern;

/** One column's values as SQL constants or as parameters, for a session in UTC in which a backslash escapes. */
final class MySqlLiteral {
    private static final Pattern INVALID_DATE = Pattern.compile("\\d{4}-\\d\\d-\\d\\d( [\\d:.]+)?");
    private static final Duration LONGEST_TIME = Duration.ofHours(839);

    /** From here on, bytes go as base 64, which leaves more room in a packet than hexadecimal. */
    private static final int MANY_BYTES = 4096;

    private final ColumnType stored;
    private final boolean text;
    private final boolean padded;

    MySqlLiteral(Column column) {
        stored = MySqlDesign.type(column).logical();
        text = stored instanceof ColumnType.Text && !(column.type() instanceof ColumnType.Array);
        padded = stored instanceof ColumnType.Text type && type.fixed();
    }

    /** Throws an IllegalArgumentException that says why, if the column cannot hold the value exactly. */
    void appendExact(Object value, StringBuilder sql) {
        Capacity.require(stored, value);
        append(value, sql);
    }

    void append(Object given, StringBuilder sql) {
        Object value = plain(given);
        if (value instanceof Long whole) {
            sql.append(whole.longValue());
        } else if (value instanceof String string) {
            string(string, sql);
        } else if (value instanceof byte[] bytes) {
            bytes(bytes, sql);
        } else if (value instanceof BigDecimal decimal) {
            sql.append(decimal.toPlainString());
        } else if (value instanceof Double binary) {
            String digits = binary.toString();
            sql.append(digits).append(digits.indexOf('E') < 0 ? "E0" : "");
        } else {
            temporal(value, sql.append('\''));
            sql.append('\'');
        }
    }

    /** Refuses as {@link #appendExact} does, and returns the most bytes that the value takes. */
    long bindExact(Object given, PreparedStatement statement, int parameter) throws SQLException {
        Capacity.require(stored, given);
        Object value = plain(given);
        if (value instanceof Long whole) {
            statement.setLong(parameter, whole);
        } else if (value instanceof String string) {
            statement.setString(parameter, string);
            return 3L * string.length() + 10;
        } else if (value instanceof byte[] bytes) {
            statement.setBytes(parameter, bytes);
            return bytes.length + 10L;
        } else if (value instanceof BigDecimal decimal) {
            statement.setBigDecimal(parameter, decimal);
            return 70;
        } else {
            statement.setObject(parameter, value);
        }
        return 13;
    }

    /** As a Long, BigDecimal, Double, String, bytes, LocalDate or LocalDateTime. */
    private Object plain(Object value) {
        if (value instanceof String string) {
            // A column drops its padding, and a collation that does not pad would then not find it.
            return stored instanceof ColumnType.Bits
                    ? new BigDecimal(new BigInteger(string, 2))
                    : padded ? unpadded(string) : string;
        } else if (value instanceof byte[] bytes) {
            return stored instanceof ColumnType.Geometry ? MySqlValues.storedGeometry(bytes) : bytes;
        } else if (text) {
            return Values.text(value);
        } else if (value instanceof Long || value instanceof BigDecimal) {
            return value;
        } else if (value instanceof Instant instant) {
            return plain(LocalDateTime.ofEpochSecond(instant.getEpochSecond(), instant.getNano(), ZoneOffset.UTC));
        } else if (value instanceof LocalDateTime || value instanceof LocalDate) {
            int year = value instanceof LocalDate date ? date.getYear() : ((LocalDateTime) value).getYear();
            Capacity.require(year >= 0 && year <= 9999, "its year is not from 0 to 9999");
            return value;
        } else if (value instanceof Boolean truth) {
            return truth ? 1L : 0L;
        } else if (value instanceof Number binary) {
            Capacity.require(Double.isFinite(binary.doubleValue()), "MySQL and MariaDB have no such number");
            return binary.doubleValue();
        } else if (value instanceof Special special) {
            Capacity.require(
                    special.equals(Special.END_OF_DAY)
                            || INVALID_DATE.matcher(special.text()).matches(),
                    "MySQL and MariaDB have no such value");
            return special.text();
        }
        StringBuilder spelled = new StringBuilder();
        temporal(value, spelled);
        return spelled.toString();
    }

    static StringBuilder string(String value, StringBuilder sql) {
        return sql.append('\'')
                .append(value.replace("\\", "\\\\").replace("'", "''"))
                .append('\'');
    }

    private static String unpadded(String value) {
        int end = value.length();
        while (end > 0 && value.charAt(end - 1) == ' ') {
            end--;
        }
        return value.substring(0, end);
    }

    private static void bytes(byte[] value, StringBuilder sql) {
        if (value.length < MANY_BYTES) {
            sql.append("x'").append(Values.text(value)).append('\'');
        } else {
            sql.append("FROM_BASE64('")
                    .append(Base64.getEncoder().encodeToString(value))
                    .append("')");
        }
    }

    private static void temporal(Object value, StringBuilder sql) {
        if (value instanceof LocalDateTime local) {
            temporal(local.toLocalDate(), sql);
            temporal(local.toLocalTime(), sql.append(' '));
        } else if (value instanceof LocalDate date) {
            two(date.getYear() / 100, sql);
            two(date.getYear() % 100, sql).append('-');
            two(date.getMonthValue(), sql).append('-');
            two(date.getDayOfMonth(), sql);
        } else if (value instanceof LocalTime time) {
            clock(time.toSecondOfDay(), time.getNano(), sql);
        } else if (value instanceof Duration duration) {
            Duration length = duration.abs();
            Capacity.require(length.compareTo(LONGEST_TIME) < 0, "it is longer than 838 hours");
            clock((int) length.toSeconds(), length.toNanosPart(), sql.append(duration.isNegative() ? "-" : ""));
        } else {
            sql.append(Values.text(value));
        }
    }

    private static void clock(int seconds, int nanos, StringBuilder sql) {
        two(seconds / 3600, sql).append(':');
        two(seconds / 60 % 60, sql).append(':');
        two(seconds % 60, sql);
        if (nanos != 0) {
            int point = sql.length();
            sql.append(1_000_000 + nanos / 1000).setCharAt(point, '.');
        }
    }

    private static StringBuilder two(int number, StringBuilder sql) {
        return number < 10 ? sql.append('0').append(number) : sql.append(number);
    }
}
