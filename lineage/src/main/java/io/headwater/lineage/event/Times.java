package io.headwater.lineage.event;

import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.temporal.ChronoField;
import java.time.temporal.TemporalAccessor;

/** Times as microseconds since the epoch. */
public final class Times {
    private static final int MICROS = 1_000_000;
    private static final int LAST_YEAR = 9999;

    private Times() {}

    /**
     * Reads an ISO 8601 time. One without an offset is in UTC.
     *
     * @throws DateTimeException if it is none, or lies outside the years 0 to 9999
     */
    public static long parse(String text) {
        TemporalAccessor parsed = DateTimeFormatter.ISO_DATE_TIME.parse(text);
        int year = parsed.get(ChronoField.YEAR);
        if (year < 0 || year > LAST_YEAR) {
            throw new DateTimeException("The year is out of range");
        }
        return of(
                parsed.isSupported(ChronoField.INSTANT_SECONDS)
                        ? Instant.from(parsed)
                        : LocalDateTime.from(parsed).toInstant(ZoneOffset.UTC));
    }

    public static long now() {
        return of(Instant.now());
    }

    public static long ofMillis(long millis) {
        return millis * 1000;
    }

    public static String format(long micros) {
        return Instant.ofEpochSecond(Math.floorDiv(micros, MICROS), Math.floorMod(micros, MICROS) * 1000L)
                .toString();
    }

    private static long of(Instant time) {
        return time.getEpochSecond() * MICROS + time.get(ChronoField.MICRO_OF_SECOND);
    }
}
