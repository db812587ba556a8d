package io.headwater.schematypes;

import io.headwater.schematypes.ColumnType.Decimal;
import io.headwater.schematypes.ColumnType.Float64;
import io.headwater.schematypes.ColumnType.Numeric;
import java.math.BigDecimal;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.OffsetTime;
import java.time.format.DateTimeFormatter;
import java.util.HexFormat;
import java.util.UUID;

/** Values of columns as text, and as values of a wider type. */
public final class Values {
    /** The most digits of a decimal. PostgreSQL's numeric, the widest of any engine, has 147,455. */
    public static final int MAX_DIGITS = 150_000;

    private Values() {}

    /** The one spelling of a value: plain digits for decimals, ISO 8601 for dates and times, hexadecimal for bytes. */
    public static String text(Object value) {
        if (value instanceof BigDecimal decimal) {
            return decimal.toPlainString();
        }
        if (value instanceof byte[] bytes) {
            return HexFormat.of().formatHex(bytes);
        }
        if (value instanceof LocalDateTime timestamp) {
            return DateTimeFormatter.ISO_LOCAL_DATE_TIME.format(timestamp);
        }
        if (value instanceof LocalTime time) {
            return DateTimeFormatter.ISO_LOCAL_TIME.format(time);
        }
        if (value instanceof OffsetTime time) {
            return DateTimeFormatter.ISO_OFFSET_TIME.format(time);
        }
        if (value instanceof OffsetDateTime timestamp) {
            return DateTimeFormatter.ISO_OFFSET_DATE_TIME.format(timestamp);
        }
        return value.toString();
    }

    /** The value that {@link #text} spells so. */
    public static Object parse(ColumnType type, String text) {
        Class<?> target = type.valueClass();
        if (target == Long.class) {
            return Long.valueOf(text);
        } else if (target == BigDecimal.class) {
            return decimal(text);
        } else if (target == Float.class) {
            return Float.valueOf(text);
        } else if (target == Double.class) {
            return Double.valueOf(text);
        } else if (target == Boolean.class) {
            return Boolean.valueOf(text);
        } else if (target == byte[].class) {
            return HexFormat.of().parseHex(text);
        } else if (target == LocalDate.class) {
            return LocalDate.parse(text);
        } else if (target == LocalTime.class) {
            return LocalTime.parse(text);
        } else if (target == LocalDateTime.class) {
            return LocalDateTime.parse(text);
        } else if (target == Instant.class) {
            return Instant.parse(text);
        } else if (target == OffsetTime.class) {
            return OffsetTime.parse(text);
        } else if (target == OffsetDateTime.class) {
            return OffsetDateTime.parse(text);
        } else if (target == Duration.class) {
            return Duration.parse(text);
        } else if (target == UUID.class) {
            return UUID.fromString(text);
        }
        return text;
    }

    /** A short text such as 1e999999999 would take gigabytes to spell out. */
    private static BigDecimal decimal(String text) {
        BigDecimal number = text.length() > MAX_DIGITS ? null : new BigDecimal(text);
        if (number == null || Math.abs((long) number.scale()) > MAX_DIGITS) {
            throw new NumberFormatException("a number has more than " + MAX_DIGITS + " digits");
        }
        return number;
    }

    /** The same, where the text may also be that of a {@link Special}. */
    public static Object parseOrSpecial(ColumnType type, String text) {
        try {
            return parse(type, text);
        } catch (IllegalArgumentException | DateTimeException e) {
            return new Special(text);
        }
    }

    /** The same value in a type to which its own type {@linkplain Evolution#widens widens}. */
    public static Object widen(Object value, ColumnType to) {
        if (value instanceof Long whole && (to instanceof Decimal || to instanceof Numeric)) {
            return widen(BigDecimal.valueOf(whole), to);
        }
        if (value instanceof BigDecimal decimal && to instanceof Decimal wider) {
            return decimal.setScale(wider.scale());
        }
        if (value instanceof Float single && to instanceof Float64) {
            return single.doubleValue();
        }
        return value;
    }
}
