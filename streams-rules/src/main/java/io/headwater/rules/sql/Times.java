package io.headwater.rules.sql;

import io.headwater.schematypes.ColumnType;
import io.headwater.schematypes.Special;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.BiFunction;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Dates and times. Where a zone is needed and none is named, it is UTC. */
final class Times {
    private static final LocalDateTime POSTGRES_EPOCH = LocalDateTime.of(2000, 1, 1, 0, 0);
    private static final int LAST_YEAR = 290_000;
    private static final int FIRST_YEAR = -4712;

    private Times() {}

    static void define(Functions all) {
        all.add(
                "now,current_timestamp",
                0,
                0,
                a -> Term.of(Kind.MOMENT.usual(), frame -> Instant.now().truncatedTo(ChronoUnit.MICROS)));
        all.add("current_date", 0, 0, a -> Term.of(ColumnType.DATE, frame -> LocalDate.now(ZoneOffset.UTC)));
        all.add("extract", 2, 2, TimeFields::extract);
        all.add("date_part", 2, 2, a -> Casts.implicit(TimeFields.extract(a), Kind.DOUBLE));
        all.add("date_trunc", 2, 2, TimeFields::truncate);
        all.add("to_char", 2, 2, TimeFormats::print);
        all.add("to_date", 2, 2, a -> TimeFormats.parse(a, Kind.DATE));
        all.add(
                "to_timestamp",
                1,
                2,
                a -> a.size() == 2
                        ? TimeFormats.parse(a, Kind.MOMENT)
                        : Term.strict(
                                Kind.MOMENT.usual(),
                                Casts.explicit(a.get(0), new TypeName(Kind.DECIMAL, null)),
                                Times::ofEpoch));
        all.add(
                "make_date",
                3,
                3,
                a -> Term.strict(ColumnType.DATE, List.of(a.integer(0), a.integer(1), a.integer(2)), v -> {
                    if ((Long) v[0] < 1) {
                        throw new DateTimeException("year");
                    }
                    return as(
                            Kind.DATE,
                            LocalDate.of(
                                            Math.toIntExact((Long) v[0]),
                                            Math.toIntExact((Long) v[1]),
                                            Math.toIntExact((Long) v[2]))
                                    .atStartOfDay());
                }));
        all.add("timezone", 2, 2, Times::atZone);
    }

    static ColumnType type(Kind kind, int digits) {
        return switch (kind) {
            case TIME -> new ColumnType.Time(digits);
            case TIMESTAMP -> new ColumnType.Timestamp(digits);
            case MOMENT -> new ColumnType.Moment(digits);
            default -> kind.usual();
        };
    }

    /** The fraction digits of a type's seconds. */
    static int digits(ColumnType type) {
        if (type instanceof ColumnType.Time time) {
            return time.digits();
        }
        return type instanceof ColumnType.Timestamp timestamp
                ? timestamp.digits()
                : type instanceof ColumnType.Moment moment ? moment.digits() : 0;
    }

    /** Any date or time as a timestamp. */
    static LocalDateTime local(Object value) {
        if (value instanceof LocalDate date) {
            return date.atStartOfDay();
        } else if (value instanceof LocalTime time) {
            return POSTGRES_EPOCH.with(time);
        }
        return value instanceof Instant instant
                ? LocalDateTime.ofInstant(instant, ZoneOffset.UTC)
                : (LocalDateTime) value;
    }

    static Object as(Kind kind, LocalDateTime local) {
        if (local.getYear() > LAST_YEAR || local.getYear() < FIRST_YEAR) {
            throw new DateTimeException("year");
        }
        return switch (kind) {
            case DATE -> local.toLocalDate();
            case TIME -> local.toLocalTime();
            case MOMENT -> local.toInstant(ZoneOffset.UTC);
            default -> local;
        };
    }

    /** PostgreSQL rounds a half away from the year 2000. */
    static Object round(Object value, ColumnType type) {
        LocalDateTime local = local(value);
        int unit = (int) Math.pow(10, 9 - digits(type));
        int rest = local.getNano() % unit;
        if (rest == 0) {
            return value;
        }
        boolean up = 2 * rest > unit || (2 * rest == unit && !local.isBefore(POSTGRES_EPOCH));
        LocalDateTime rounded = local.plusNanos(up ? unit - rest : -rest);
        return value instanceof LocalTime && rounded.getDayOfMonth() > 1
                ? new Special("24:00:00")
                : as(Kind.of(type), rounded);
    }

    static Term arithmetic(Arguments a, char operator) {
        Term left = a.get(0);
        Term right = a.get(1);
        boolean commutes = operator == '+' || operator == '*';
        if (commutes && rank(left.kind) < rank(right.kind)) {
            left = a.get(1);
            right = a.get(0);
        }
        Kind kind = left.kind;
        long sign = operator == '-' ? -1 : 1;
        if (operator == '*' && kind == Kind.INTERVAL && right.kind == Kind.INTEGER) {
            return interval(Term.strict(left.type(), left, right, Interval::times), left, left);
        } else if (operator != '+' && operator != '-') {
            throw a.mismatch();
        } else if (kind == Kind.DATE && right.kind == Kind.INTEGER) {
            return shifted(
                    ColumnType.DATE,
                    left,
                    right,
                    (start, days) -> start.plusDays(Math.multiplyExact((Long) days, sign)));
        } else if (kind == Kind.DATE && right.kind == Kind.TIME && operator == '+') {
            return shifted(
                    type(Kind.TIMESTAMP, digits(right.type())), left, right, (day, time) -> day.with((LocalTime) time));
        } else if (right.kind == Kind.INTERVAL || (right.kind == Kind.UNKNOWN && (commutes || kind == Kind.INTERVAL))) {
            Term span = Casts.implicit(right, Kind.INTERVAL);
            if (kind == Kind.INTERVAL) {
                return interval(
                        Term.<Interval, Interval>strict(left.type(), left, span, (x, y) -> x.plus(y.times(sign))),
                        left,
                        span);
            } else if (kind.hasDate() || kind == Kind.TIME) {
                return shifted(
                        type(kind == Kind.DATE ? Kind.TIMESTAMP : kind, finest(left, span)),
                        left,
                        span,
                        (start, by) -> ((Interval) by).times(sign).addTo(start));
            }
        } else if (operator == '-') {
            List<Term> both = Casts.alike(a.all());
            Kind common = both.get(0).kind;
            if (common == Kind.DATE) {
                return Term.<LocalDate, LocalDate>strict(
                        ColumnType.INTEGER, both.get(0), both.get(1), (x, y) -> x.toEpochDay() - y.toEpochDay());
            } else if (common.hasDate() || common == Kind.TIME) {
                return interval(
                        Term.strict(
                                left.type(), both.get(0), both.get(1), (x, y) -> Interval.between(local(y), local(x))),
                        both.get(0),
                        both.get(1));
            }
        }
        throw a.mismatch();
    }

    /** Microseconds, unless one of the terms is finer. */
    static int finest(Term a, Term b) {
        return Stream.of(a, b)
                .mapToInt(term -> term.isConstant()
                                && term.value() instanceof Interval span
                                && span.time().toNanosPart() % 1000 != 0
                        ? 9
                        : digits(term.type()))
                .reduce(6, Math::max);
    }

    /** An interval has no column type, so it carries its fraction digits in that of a time. */
    private static Term interval(Term term, Term a, Term b) {
        return term.typed(type(Kind.TIME, finest(a, b))).as(Kind.INTERVAL);
    }

    private static int rank(Kind kind) {
        return kind.hasDate() ? 3 : kind == Kind.TIME ? 2 : kind == Kind.INTERVAL ? 1 : 0;
    }

    /** Infinity stays where it is. */
    private static Term shifted(
            ColumnType type, Term start, Term by, BiFunction<LocalDateTime, Object, LocalDateTime> shift) {
        Kind kind = Kind.of(type);
        return Term.lenient(
                type,
                start,
                by,
                (x, y) -> x instanceof Special && Double.isInfinite(Numbers.approximate(x))
                        ? x
                        : as(kind, shift.apply(local(x), Term.ordinary(y))));
    }

    private static Object ofEpoch(BigDecimal seconds) {
        long micros =
                seconds.setScale(6, RoundingMode.HALF_EVEN).unscaledValue().longValueExact();
        return as(Kind.MOMENT, local(Instant.EPOCH.plus(micros, ChronoUnit.MICROS)));
    }

    private static Term atZone(Arguments a) {
        Term zone = Term.strict(ColumnType.TEXT, a.text(0), Times::zone)
                .foldedIf(a.get(0).isConstant());
        boolean local = a.get(1).kind == Kind.TIMESTAMP;
        Term time = local ? a.get(1) : a.as(1, Kind.MOMENT);
        return Term.lenient(
                type(local ? Kind.MOMENT : Kind.TIMESTAMP, digits(time.type())), time, zone, (value, id) -> {
                    if (value instanceof LocalDateTime wall) {
                        return wall.atZone((ZoneId) id)
                                .withLaterOffsetAtOverlap()
                                .toInstant();
                    }
                    return value instanceof Instant instant ? LocalDateTime.ofInstant(instant, (ZoneId) id) : value;
                });
    }

    /** Offsets are refused: PostgreSQL reads their sign the other way round than most people do. */
    private static ZoneId zone(String name) {
        return ZoneId.of(Zones.BY_LOWER_NAME.computeIfAbsent(name.toLowerCase(Locale.ROOT), unknown -> {
            throw new ValueException("the time zone is not a name such as Europe/Berlin or UTC");
        }));
    }

    private static final class Zones {
        static final Map<String, String> BY_LOWER_NAME = ZoneId.getAvailableZoneIds().stream()
                .collect(Collectors.toConcurrentMap(id -> id.toLowerCase(Locale.ROOT), id -> id));
    }
}
