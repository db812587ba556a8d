package io.headwater.rules.sql;

import static java.util.Objects.requireNonNull;

import java.math.BigDecimal;
import java.time.DayOfWeek;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.time.temporal.IsoFields;
import java.util.HashSet;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/** The parts of dates, times and intervals. */
final class TimeFields {
    private static final Set<String> OF_CLOCK =
            Set.of("hour", "minute", "second", "milliseconds", "microseconds", "epoch");

    private static final Map<String, Function<LocalDateTime, Integer>> WHOLE = Map.ofEntries(
            Map.entry("year", time -> beforeChrist(time.getYear())),
            Map.entry("isoyear", time -> beforeChrist(time.get(IsoFields.WEEK_BASED_YEAR))),
            Map.entry("quarter", time -> time.get(IsoFields.QUARTER_OF_YEAR)),
            Map.entry("month", LocalDateTime::getMonthValue),
            Map.entry("week", time -> time.get(IsoFields.WEEK_OF_WEEK_BASED_YEAR)),
            Map.entry("day", LocalDateTime::getDayOfMonth),
            Map.entry("doy", LocalDateTime::getDayOfYear),
            Map.entry("dow", time -> time.getDayOfWeek().getValue() % 7),
            Map.entry("isodow", time -> time.getDayOfWeek().getValue()),
            Map.entry("hour", LocalDateTime::getHour),
            Map.entry("minute", LocalDateTime::getMinute));

    private static final Map<String, Integer> SHIFTS = Map.of("second", 0, "milliseconds", 3, "microseconds", 6);

    private static final Map<String, Function<Interval, Long>> OF_INTERVAL = Map.of(
            "year", span -> span.months() / 12,
            "month", span -> span.months() % 12,
            "day", Interval::days,
            "hour", span -> Interval.seconds(span.time()).longValue() / 3600,
            "minute", span -> Interval.seconds(span.time()).longValue() / 60 % 60);

    private static final Map<String, UnaryOperator<LocalDateTime>> STARTS = Map.of(
            "year", time -> day(time).withDayOfYear(1),
            "quarter", time -> day(time).with(IsoFields.DAY_OF_QUARTER, 1),
            "month", time -> day(time).withDayOfMonth(1),
            "week", time -> day(time).with(DayOfWeek.MONDAY),
            "day", TimeFields::day,
            "hour", time -> time.truncatedTo(ChronoUnit.HOURS),
            "minute", time -> time.truncatedTo(ChronoUnit.MINUTES),
            "second", time -> time.truncatedTo(ChronoUnit.SECONDS),
            "milliseconds", time -> time.truncatedTo(ChronoUnit.MILLIS),
            "microseconds", time -> time.truncatedTo(ChronoUnit.MICROS));

    private TimeFields() {}

    static Term extract(Arguments a) {
        Term from = a.get(1).kind == Kind.UNKNOWN ? a.as(1, Kind.TIMESTAMP) : a.get(1);
        Kind kind = from.kind;
        if (!kind.hasDate() && kind != Kind.TIME && kind != Kind.INTERVAL) {
            throw a.mismatch();
        }
        Set<String> fields = new HashSet<>(
                kind == Kind.TIME ? OF_CLOCK : kind == Kind.INTERVAL ? OF_INTERVAL.keySet() : WHOLE.keySet());
        if (kind == Kind.DATE) {
            fields.removeAll(OF_CLOCK);
        } else {
            fields.addAll(OF_CLOCK);
        }
        fields.add("epoch");
        String field = field(a, fields);
        int digits = kind == Kind.DATE ? 0 : Times.finest(from, from);
        if (field.equals("epoch")) {
            return Term.strict(
                    Numbers.decimal(19, digits), from, value -> epoch(value).setScale(digits));
        }
        Integer shift = SHIFTS.get(field);
        if (shift != null) {
            return Term.strict(
                    Numbers.decimal(2 + shift, digits - shift),
                    from,
                    value -> second(value).movePointRight(shift).setScale(digits - shift));
        } else if (kind == Kind.INTERVAL) {
            Function<Interval, Long> part = requireNonNull(OF_INTERVAL.get(field));
            return Term.<Interval>strict(Numbers.decimal(19, 0), from, span -> BigDecimal.valueOf(part.apply(span)));
        }
        Function<LocalDateTime, Integer> part = requireNonNull(WHOLE.get(field));
        return Term.strict(Numbers.decimal(7, 0), from, value -> BigDecimal.valueOf(part.apply(Times.local(value))));
    }

    static Term truncate(Arguments a) {
        UnaryOperator<LocalDateTime> start = requireNonNull(STARTS.get(field(a, STARTS.keySet())));
        Term time = a.get(1).kind == Kind.TIMESTAMP ? a.get(1) : a.as(1, Kind.MOMENT);
        return Term.passing(time.type(), time, value -> Times.as(time.kind, start.apply(Times.local(value))));
    }

    private static String field(Arguments a, Set<String> fields) {
        String typed = a.literal(0).toLowerCase(Locale.ROOT);
        return Stream.of(typed, typed + "s", typed.replaceFirst("s$", ""))
                .filter(fields::contains)
                .findFirst()
                .orElseThrow(() -> new ExpressionException("there is no field " + typed + " here. The fields are "
                        + String.join(", ", new TreeSet<>(fields)) + "."));
    }

    private static BigDecimal epoch(Object value) {
        if (value instanceof Interval span) {
            return span.epoch();
        }
        return Interval.seconds(
                value instanceof LocalTime time
                        ? Duration.ofNanos(time.toNanoOfDay())
                        : Duration.between(Instant.EPOCH, Times.local(value).toInstant(ZoneOffset.UTC)));
    }

    private static BigDecimal second(Object value) {
        Duration time = value instanceof Interval span
                ? span.time()
                : Duration.ofNanos(Times.local(value).toLocalTime().toNanoOfDay());
        return Interval.seconds(time).remainder(BigDecimal.valueOf(60));
    }

    /** PostgreSQL has no year 0. */
    private static int beforeChrist(int year) {
        return year > 0 ? year : year - 1;
    }

    private static LocalDateTime day(LocalDateTime time) {
        return time.truncatedTo(ChronoUnit.DAYS);
    }
}
