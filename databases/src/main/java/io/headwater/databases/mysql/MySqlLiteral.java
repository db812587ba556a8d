package io.headwater.databases.mysql;

import io.headwater.databases.Capacity;
import io.headwater.schematypes.Column;
import io.headwater.schematypes.ColumnType;
import io.headwater.schematypes.Special;
import io.headwater.schematypes.Values;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.util.Base64;
import java.util.regex.Pattern;

/** Writes one column's values as SQL constants, for a session in UTC in which a backslash escapes. */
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

    void append(Object value, StringBuilder sql) {
        if (value instanceof Long whole && !text) {
            sql.append(whole.longValue());
        } else if (value instanceof String string && stored instanceof ColumnType.Bits) {
            sql.append(new BigInteger(string, 2));
        } else if (value instanceof String string) {
            // The column drops its padding, and a collation that does not pad would then not find it.
            string(padded ? unpadded(string) : string, sql);
        } else if (value instanceof byte[] bytes) {
            bytes(stored.equals(ColumnType.GEOMETRY) ? MySqlValues.storedGeometry(bytes) : bytes, sql);
        } else if (text) {
            string(Values.text(value), sql);
        } else if (value instanceof BigDecimal decimal) {
            sql.append(decimal.toPlainString());
        } else if (value instanceof Boolean truth) {
            sql.append(truth ? '1' : '0');
        } else if (value instanceof Number binary) {
            Capacity.require(Double.isFinite(binary.doubleValue()), "MySQL and MariaDB have no such number");
            String digits = Double.toString(binary.doubleValue());
            sql.append(digits).append(digits.indexOf('E') < 0 ? "E0" : "");
        } else if (value instanceof Special special) {
            Capacity.require(
                    special.equals(Special.END_OF_DAY)
                            || INVALID_DATE.matcher(special.text()).matches(),
                    "MySQL and MariaDB have no such value");
            string(special.text(), sql);
        } else {
            temporal(value, sql.append('\''));
            sql.append('\'');
        }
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
        if (value instanceof Instant instant) {
            temporal(LocalDateTime.ofEpochSecond(instant.getEpochSecond(), instant.getNano(), ZoneOffset.UTC), sql);
        } else if (value instanceof LocalDateTime local) {
            temporal(local.toLocalDate(), sql);
            temporal(local.toLocalTime(), sql.append(' '));
        } else if (value instanceof LocalDate date) {
            Capacity.require(date.getYear() >= 0 && date.getYear() <= 9999, "its year is not from 0 to 9999");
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
