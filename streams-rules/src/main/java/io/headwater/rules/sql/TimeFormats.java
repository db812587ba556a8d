package io.headwater.rules.sql;

import static java.util.Objects.requireNonNullElse;

import io.headwater.schematypes.ColumnType;
import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.time.format.ResolverStyle;
import java.time.format.SignStyle;
import java.time.temporal.ChronoField;
import java.time.temporal.IsoFields;
import java.time.temporal.TemporalAccessor;
import java.time.temporal.TemporalField;
import java.time.temporal.TemporalQueries;
import java.util.HashSet;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** PostgreSQL's templates for dates and times, such as {@code DD.MM.YYYY HH24:MI}. */
final class TimeFormats {
    private static final Pattern PART = Pattern.compile(
            "\"([^\"]*)\"|Mon(?!th)|Dy|[AP]M|(?i:YYYY|IYYY|HH24|HH12|DDD|DD|MM|MI|SS|MS|US|IW|Q)|\\P{Alpha}|T");

    private static final Map<String, Digits> DIGITS = Map.ofEntries(
            Map.entry("YYYY", new Digits(ChronoField.YEAR, 4)),
            Map.entry("IYYY", new Digits(IsoFields.WEEK_BASED_YEAR, 4)),
            Map.entry("Q", new Digits(IsoFields.QUARTER_OF_YEAR, 1)),
            Map.entry("MM", new Digits(ChronoField.MONTH_OF_YEAR, 2)),
            Map.entry("IW", new Digits(IsoFields.WEEK_OF_WEEK_BASED_YEAR, 2)),
            Map.entry("DDD", new Digits(ChronoField.DAY_OF_YEAR, 3)),
            Map.entry("DD", new Digits(ChronoField.DAY_OF_MONTH, 2)),
            Map.entry("HH24", new Digits(ChronoField.HOUR_OF_DAY, 2)),
            Map.entry("HH12", new Digits(ChronoField.CLOCK_HOUR_OF_AMPM, 2)),
            Map.entry("MI", new Digits(ChronoField.MINUTE_OF_HOUR, 2)),
            Map.entry("SS", new Digits(ChronoField.SECOND_OF_MINUTE, 2)));

    private record Digits(TemporalField field, int width) {}

    private TimeFormats() {}

    static Term print(Arguments a) {
        DateTimeFormatter format = format(a.literal(1), false);
        Term time = a.get(0).kind == Kind.TIME ? a.get(0) : a.as(0, Kind.MOMENT);
        return Term.strict(ColumnType.TEXT, time, value -> format.format(Times.local(value)));
    }

    static Term parse(Arguments a, Kind kind) {
        String template = a.literal(1);
        DateTimeFormatter format = format(template, true);
        return Term.<String>strict(kind.usual(), a.text(0), text -> {
            try {
                TemporalAccessor parsed = format.parse(text.strip());
                LocalTime time = parsed.query(TemporalQueries.localTime());
                if (time == null && parsed.isSupported(ChronoField.MINUTE_OF_HOUR)) {
                    throw new DateTimeException("no hour");
                }
                return Times.as(kind, LocalDate.from(parsed).atTime(requireNonNullElse(time, LocalTime.MIDNIGHT)));
            } catch (DateTimeException e) {
                throw new ValueException("the text is not a valid date of the form " + template);
            }
        });
    }

    private static DateTimeFormatter format(String template, boolean reading) {
        DateTimeFormatterBuilder format = new DateTimeFormatterBuilder().parseCaseInsensitive();
        Matcher part = PART.matcher(template);
        Set<String> seen = new HashSet<>();
        for (int at = 0; at < template.length(); at = part.end()) {
            if (!part.region(at, template.length()).lookingAt()) {
                throw new ExpressionException(
                        "the template has no part like " + template.substring(at)
                                + ". Use YYYY, MM, DD, DDD, HH24, HH12, AM, MI, SS, MS, US, Mon, Dy, Q, IYYY and IW, and put other letters in double quotes.");
            }
            String name = part.group().toUpperCase(Locale.ROOT);
            seen.add(name);
            Digits digits = DIGITS.get(name);
            if (digits == null) {
                appendOther(format, name, requireNonNullElse(part.group(1), part.group()), reading);
            } else if (!reading) {
                format.appendValue(digits.field, digits.width, 9, SignStyle.NORMAL);
            } else if (digits.width < 4 && standsAlone(template, at, part.end())) {
                format.appendValue(digits.field, 1, digits.width, SignStyle.NOT_NEGATIVE);
            } else {
                format.appendValue(digits.field, digits.width);
            }
        }
        if (!seen.contains("DDD")) {
            format.parseDefaulting(ChronoField.MONTH_OF_YEAR, 1).parseDefaulting(ChronoField.DAY_OF_MONTH, 1);
        }
        return format.toFormatter(Locale.ENGLISH).withResolverStyle(ResolverStyle.STRICT);
    }

    private static void appendOther(DateTimeFormatterBuilder format, String name, String literal, boolean reading) {
        switch (name) {
            case "MON" -> format.appendPattern("MMM");
            case "DY" -> format.appendPattern("EEE");
            case "AM", "PM" -> format.appendPattern("a");
            case "MS" -> format.appendFraction(ChronoField.NANO_OF_SECOND, reading ? 1 : 3, 3, false);
            case "US" -> format.appendFraction(ChronoField.NANO_OF_SECOND, reading ? 1 : 6, 6, false);
            default -> format.appendLiteral(literal);
        }
    }

    /** Only a number between separators may come without its leading zero. */
    private static boolean standsAlone(String template, int start, int end) {
        return (start == 0 || !Character.isLetter(template.charAt(start - 1)))
                && (end == template.length() || !Character.isLetter(template.charAt(end)));
    }
}
