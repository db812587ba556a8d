package io.headwater.databases.postgres;

import io.headwater.schematypes.Column;
import io.headwater.schematypes.ColumnType;
import io.headwater.schematypes.ColumnType.Array;
import io.headwater.schematypes.ColumnType.Decimal;
import io.headwater.schematypes.Special;
import io.headwater.schematypes.Values;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.OffsetTime;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.function.Function;

/** Values from the text that PostgreSQL prints in one of Headwater's sessions: in UTC, and with ISO 8601 intervals. */
public final class TextForms {
    private TextForms() {}

    /** Whether a native type travels as its text, since its binary form is the server's own affair. */
    public static boolean needed(String nativeType) {
        PostgresType type = PostgresType.parse(nativeType);
        return type != null && Codecs.binary(type, ColumnType.TEXT) == null;
    }

    /** Gives the very values that the column's {@link Codec} gives. */
    public static Function<String, Object> parser(Column column) {
        return parser(PostgresType.of(column).base(), column.type());
    }

    /** The strings in an array's JSON. */
    public static List<String> strings(String json) {
        List<String> strings = new ArrayList<>();
        ArrayText.fromJson(json, ',', string -> {
            strings.add(string);
            return "";
        });
        return strings;
    }

    private static Function<String, Object> parser(PostgresType stored, ColumnType type) {
        if (type instanceof Array array && stored.array()) {
            Function<String, Object> element = parser(stored.element().base(), array.element());
            char delimiter = stored.name().equals("box") ? ';' : ',';
            // JSON has no way to say that an array does not begin at 1.
            return text -> text.startsWith("[") ? new Special(text) : ArrayText.toJson(text, delimiter, element);
        } else if (type.valueClass() == String.class) {
            return text -> text;
        } else if (type instanceof ColumnType.Int) {
            return Long::valueOf;
        } else if (type instanceof Decimal money && stored.name().equals("money")) {
            return text -> money(text, money.scale());
        } else if (type.valueClass() == BigDecimal.class) {
            return text -> number(text, type);
        } else if (type.equals(ColumnType.BOOLEAN)) {
            return text -> text.equals("t");
        } else if (type.valueClass() == byte[].class) {
            return text -> HexFormat.of().parseHex(text, 2, text.length());
        } else if (type instanceof ColumnType.Date
                || type instanceof ColumnType.Timestamp
                || type instanceof ColumnType.Moment) {
            return text -> text.endsWith("infinity") ? new Special(text) : dated(text, type);
        } else if (type instanceof ColumnType.Time || type instanceof ColumnType.ZonedTime) {
            return text -> text.startsWith("24") ? new Special(text) : time(text, type);
        }
        return text -> Values.parse(type, text);
    }

    private static Object number(String text, ColumnType type) {
        return switch (text) {
            case "NaN" -> Special.NAN;
            case "Infinity" -> Special.INFINITY;
            case "-Infinity" -> Special.NEGATIVE_INFINITY;
            default -> Values.widen(Values.parse(type, text), type);
        };
    }

    /** Whatever the locale puts around and between them, the digits count the smallest unit. */
    private static BigDecimal money(String text, int scale) {
        BigDecimal amount = new BigDecimal(new BigInteger(text.replaceAll("\\D", "")), scale);
        return text.contains("-") || text.contains("(") ? amount.negate() : amount;
    }

    private static Object dated(String text, ColumnType type) {
        int dash = text.indexOf('-');
        int year = Integer.parseInt(text, 0, dash, 10);
        LocalDate date = LocalDate.of(text.endsWith("BC") ? 1 - year : year, two(text, dash + 1), two(text, dash + 4));
        return type instanceof ColumnType.Date
                ? date
                : TimeCodecs.timestamp(date.atTime(clock(text, dash + 7)), type instanceof ColumnType.Moment);
    }

    private static Object time(String text, ColumnType type) {
        int sign = Math.max(text.indexOf('+'), text.indexOf('-'));
        return type instanceof ColumnType.Time
                ? clock(text, 0)
                : OffsetTime.of(clock(text, 0), ZoneOffset.of(text.substring(sign)));
    }

    private static LocalTime clock(String text, int at) {
        int nanos = 0;
        if (text.startsWith(".", at + 8)) {
            for (int i = at + 9, unit = 100_000_000;
                    i < text.length() && Character.isDigit(text.charAt(i));
                    i++, unit /= 10) {
                nanos += (text.charAt(i) - '0') * unit;
            }
        }
        return LocalTime.of(two(text, at), two(text, at + 3), two(text, at + 6), nanos);
    }

    private static int two(String text, int at) {
        return Integer.parseInt(text, at, at + 2, 10);
    }
}
