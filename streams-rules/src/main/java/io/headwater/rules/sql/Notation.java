package io.headwater.rules.sql;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.core.io.NumberOutput;
import io.headwater.schematypes.Special;
import io.headwater.schematypes.Values;
import java.math.BigDecimal;
import java.nio.charset.StandardCharsets;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.time.temporal.ChronoField;
import java.util.HexFormat;
import java.util.Locale;
import java.util.UUID;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Values as PostgreSQL spells them in text, with ISO dates and in UTC. */
final class Notation {
    private static final Pattern NUMBER = Pattern.compile("[+-]?(?:\\d++\\.?\\d*+|\\.\\d++)(?:[eE][+-]?\\d{1,5})?");
    private static final String CLOCK = "(?<h>\\d\\d?):(?<m>\\d\\d?)(?::(?<s>\\d\\d?)(?:\\.(?<f>\\d{1,9}))?)?";
    private static final Pattern TIME = Pattern.compile(CLOCK);
    private static final Pattern TIMESTAMP = Pattern.compile(
            "(?<y>\\d{4,6})-(?<mo>\\d\\d?)-(?<d>\\d\\d?)(?:[ T]" + CLOCK + " ?(?<z>Z|UTC|[+-]\\d\\d?(?::?\\d\\d)?)?)?",
            Pattern.CASE_INSENSITIVE);
    private static final Pattern UUID_DIGITS = Pattern.compile("\\p{XDigit}{32}");
    private static final DateTimeFormatter DAY = DateTimeFormatter.ofPattern("-MM-dd", Locale.ROOT);

    private Notation() {}

    static String print(Object value, Kind kind) {
        if (kind == Kind.DECIMAL && value instanceof Special special) {
            return special.text().replace("inf", "Inf");
        } else if (value instanceof Double || value instanceof Float) {
            return printFloat((Number) value);
        } else if (value instanceof byte[]) {
            return "\\x" + Values.text(value);
        } else if (value instanceof LocalDate date) {
            return printDate(date, "");
        } else if (value instanceof LocalDateTime || value instanceof Instant) {
            LocalDateTime local = Times.local(value);
            return printDate(
                    local.toLocalDate(),
                    " " + Values.text(local.toLocalTime()) + (value instanceof Instant ? "+00" : ""));
        }
        return Values.text(value);
    }

    /** The value of this kind that the text spells. */
    static Object parse(String given, Kind kind) {
        String text = given.strip();
        try {
            Special special = kind == Kind.DECIMAL || kind.isFloat() || kind.hasDate() ? special(text) : null;
            if (special != null && !(kind.hasDate() && special.equals(Special.NAN))) {
                return kind.isFloat() ? Numbers.convert(special, kind) : special;
            }
            return switch (kind) {
                case BOOLEAN -> parseBoolean(text.toLowerCase(Locale.ROOT));
                case INTEGER -> Long.valueOf(match(NUMBER, text).group());
                case DECIMAL ->
                    Numbers.bounded(new BigDecimal(match(NUMBER, text).group()));
                case REAL, DOUBLE -> Numbers.convert(parse(text, Kind.DECIMAL), kind);
                case DATE, TIMESTAMP, MOMENT -> parseTimestamp(match(TIMESTAMP, text), kind);
                case TIME -> clock(match(TIME, text));
                case INTERVAL -> Interval.parse(text);
                case UUID -> {
                    String digits = match(UUID_DIGITS, text.replace("-", "").replaceFirst("^\\{(.*)}$", "$1"))
                            .group();
                    yield new UUID(
                            HexFormat.fromHexDigitsToLong(digits, 0, 16),
                            HexFormat.fromHexDigitsToLong(digits, 16, 32));
                }
                case JSON -> Jsons.valid(given);
                case BINARY ->
                    given.startsWith("\\x")
                            ? HexFormat.of().parseHex(given.substring(2))
                            : given.getBytes(StandardCharsets.UTF_8);
                case TEXT, UNKNOWN -> given;
                case OTHER -> throw new IllegalArgumentException();
            };
        } catch (IllegalArgumentException | DateTimeException | ArithmeticException e) {
            throw new ValueException("the text is not a valid " + kind);
        }
    }

    /** The special value that is spelled so, in any letter case. */
    static @Nullable Special special(String text) {
        return switch (text.toLowerCase(Locale.ROOT)) {
            case "nan" -> Special.NAN;
            case "infinity", "+infinity", "inf" -> Special.INFINITY;
            case "-infinity", "-inf" -> Special.NEGATIVE_INFINITY;
            default -> null;
        };
    }

    private static String printFloat(Number number) {
        double value = number.doubleValue();
        if (!Double.isFinite(value) || value == 0) {
            return Double.toString(value).replace(".0", "");
        }
        boolean single = number instanceof Float;
        BigDecimal shortest = new BigDecimal(
                        single ? NumberOutput.toString(number.floatValue(), true) : NumberOutput.toString(value, true))
                .stripTrailingZeros();
        int exponent = shortest.precision() - shortest.scale() - 1;
        return exponent >= -4 && exponent < (single ? 6 : 15)
                ? shortest.toPlainString()
                : shortest.movePointLeft(exponent).stripTrailingZeros().toPlainString()
                        + String.format(Locale.ROOT, "e%+03d", exponent);
    }

    private static String printDate(LocalDate date, String time) {
        String year = Integer.toString(date.get(ChronoField.YEAR_OF_ERA));
        return "0".repeat(Math.max(0, 4 - year.length()))
                + year
                + DAY.format(date)
                + time
                + (date.getYear() < 1 ? " BC" : "");
    }

    private static boolean parseBoolean(String text) {
        return switch (text) {
            case "t", "tr", "tru", "true", "y", "ye", "yes", "on", "1" -> true;
            case "f", "fa", "fal", "fals", "false", "n", "no", "of", "off", "0" -> false;
            default -> throw new IllegalArgumentException();
        };
    }

    /** As in PostgreSQL, an offset counts only for a timestamp with time zone. */
    private static Object parseTimestamp(Matcher parts, Kind kind) {
        LocalDateTime local = LocalDate.of(number(parts, "y"), number(parts, "mo"), number(parts, "d"))
                .atTime(clock(parts));
        String zone = parts.group("z");
        return kind == Kind.MOMENT && zone != null
                ? local.atZone(ZoneId.of(zone.toUpperCase(Locale.ROOT).replaceFirst("^([+-])(\\d):", "$10$2:")))
                        .toInstant()
                : Times.as(kind, local);
    }

    private static LocalTime clock(Matcher parts) {
        String fraction = requireNonNullElse(parts.group("f"), "");
        return LocalTime.of(
                number(parts, "h"),
                number(parts, "m"),
                number(parts, "s"),
                Integer.parseInt(fraction + "0".repeat(9 - fraction.length())));
    }

    private static int number(Matcher parts, String group) {
        return parts.group(group) == null ? 0 : Integer.parseInt(parts.group(group));
    }

    private static Matcher match(Pattern pattern, String text) {
        Matcher matcher = pattern.matcher(text);
        if (text.length() > Numbers.MAX_DIGITS || !matcher.matches()) {
            throw new IllegalArgumentException();
        }
        return matcher;
    }
}
