package io.headwater.rules.sql;

import static java.util.Objects.requireNonNullElse;

import io.headwater.schematypes.Values;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.util.Locale;
import java.util.StringJoiner;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A span of time as PostgreSQL keeps it: months and days differ in length, so they are counted apart. */
record Interval(long months, long days, Duration time) implements Comparable<Interval> {
    private static final Pattern PART = Pattern.compile(
            "\\G\\s*(?:([+-]?\\d{1,15}(?:\\.\\d{1,9})?)\\s*([a-z]+)|([+-]?)(\\d{1,9}):(\\d\\d)(?::(\\d\\d(?:\\.\\d{1,9})?))?)");

    /** Such as {@code 1 year 2 days 03:00}. Only units below a day may have a fraction. */
    static Interval parse(String text) {
        Matcher part = PART.matcher(text.toLowerCase(Locale.ROOT));
        Interval sum = new Interval(0, 0, Duration.ZERO);
        int end = -1;
        while (part.find()) {
            end = part.end();
            if (part.group(1) != null) {
                sum = sum.plus(of(new BigDecimal(part.group(1)), part.group(2)));
            } else {
                Interval clock = of(new BigDecimal(part.group(4)), "h")
                        .plus(of(new BigDecimal(part.group(5)), "min"))
                        .plus(of(new BigDecimal(requireNonNullElse(part.group(6), "0")), "s"));
                sum = sum.plus(part.group(3).equals("-") ? clock.negated() : clock);
            }
        }
        if (end != text.length()) {
            throw new IllegalArgumentException();
        }
        return sum;
    }

    /** Whole days, and the rest. */
    static Interval between(LocalDateTime from, LocalDateTime to) {
        Duration all = Duration.between(from, to);
        long days = all.abs().toDays() * (all.isNegative() ? -1 : 1);
        return new Interval(0, days, all.minusDays(days));
    }

    static BigDecimal seconds(Duration time) {
        return BigDecimal.valueOf(time.getSeconds()).add(BigDecimal.valueOf(time.getNano(), 9));
    }

    private static Interval of(BigDecimal count, String unit) {
        return switch (unit) {
            case "y", "year", "years" -> new Interval(12, 0, Duration.ZERO).times(count.longValueExact());
            case "mon", "mons", "month", "months" -> new Interval(count.longValueExact(), 0, Duration.ZERO);
            case "w", "week", "weeks" -> new Interval(0, 7, Duration.ZERO).times(count.longValueExact());
            case "d", "day", "days" -> new Interval(0, count.longValueExact(), Duration.ZERO);
            case "h", "hour", "hours" -> of(count.multiply(BigDecimal.valueOf(3600)), "s");
            case "m", "min", "mins", "minute", "minutes" -> of(count.multiply(BigDecimal.valueOf(60)), "s");
            case "s", "sec", "secs", "second", "seconds" ->
                new Interval(
                        0,
                        0,
                        Duration.ofSeconds(
                                count.toBigInteger().longValueExact(),
                                count.remainder(BigDecimal.ONE)
                                        .movePointRight(9)
                                        .longValueExact()));
            case "ms", "millisecond", "milliseconds" -> of(count.movePointLeft(3), "s");
            case "us", "microsecond", "microseconds" -> of(count.movePointLeft(6), "s");
            default -> throw new IllegalArgumentException();
        };
    }

    Interval plus(Interval other) {
        return new Interval(
                Math.addExact(months, other.months), Math.addExact(days, other.days), time.plus(other.time));
    }

    Interval times(long factor) {
        return new Interval(
                Math.multiplyExact(months, factor), Math.multiplyExact(days, factor), time.multipliedBy(factor));
    }

    Interval negated() {
        return times(-1);
    }

    LocalDateTime addTo(LocalDateTime start) {
        return start.plusMonths(months).plusDays(days).plus(time);
    }

    /** With years of 365.25 days, and months of 30. */
    BigDecimal epoch() {
        return seconds(time.plusDays(days).plusDays(months % 12 * 30).plusHours(Math.multiplyExact(months / 12, 8766)));
    }

    @Override
    public int compareTo(Interval other) {
        return length().compareTo(other.length());
    }

    private Duration length() {
        return time.plusDays(days).plusDays(Math.multiplyExact(months, 30));
    }

    /** As PostgreSQL prints it. */
    @Override
    public String toString() {
        StringJoiner text = new StringJoiner(" ");
        boolean afterNegative = false;
        long[] counts = {months / 12, months % 12, days};
        String[] units = {" year", " mon", " day"};
        for (int i = 0; i < counts.length; i++) {
            if (counts[i] != 0) {
                text.add((afterNegative && counts[i] > 0 ? "+" : "")
                        + counts[i]
                        + units[i]
                        + (counts[i] == 1 ? "" : "s"));
                afterNegative = counts[i] < 0;
            }
        }
        if (!time.isZero() || text.length() == 0) {
            Duration size = time.abs();
            String rest = Values.text(LocalTime.MIDNIGHT.plus(size)).substring(2);
            text.add(String.format(
                    Locale.ROOT, "%s%02d%s", time.isNegative() ? "-" : afterNegative ? "+" : "", size.toHours(), rest));
        }
        return text.toString();
    }
}
