package io.headwater.databases.postgres;

import io.headwater.databases.Capacity;
import io.headwater.schematypes.Special;
import io.headwater.schematypes.Values;
import java.nio.ByteBuffer;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneOffset;

/** Dates and times. PostgreSQL counts days and microseconds from the year 2000, and keeps the extremes for infinity. */
public final class TimeCodecs {
    private static final long EPOCH_DAYS = 10_957;
    private static final long EPOCH_SECONDS = EPOCH_DAYS * 86_400;
    private static final long MICROS = 1_000_000;
    private static final long MICROS_PER_DAY = 86_400 * MICROS;

    /** After this, a count from 1970 overflows a long, as Avro has it, while PostgreSQL's has 30 years to go. */
    private static final long LAST_AVRO_MICROS = Long.MAX_VALUE - EPOCH_SECONDS * MICROS;

    private static final LocalDateTime LAST_AVRO_TIME =
            LocalDateTime.ofInstant(instant(LAST_AVRO_MICROS), ZoneOffset.UTC);

    private TimeCodecs() {}

    /** The instant of a timestamp in PostgreSQL's count. */
    public static Instant instant(long micros) {
        return Instant.ofEpochSecond(
                EPOCH_SECONDS + Math.floorDiv(micros, MICROS), Math.floorMod(micros, MICROS) * 1000);
    }

    /** The value of a timestamp, given in UTC if it is zoned. */
    static Object timestamp(LocalDateTime local, boolean zoned) {
        Object value = zoned ? local.toInstant(ZoneOffset.UTC) : local;
        return local.isAfter(LAST_AVRO_TIME) ? new Special(Values.text(value)) : value;
    }

    /** A timestamp that is special only because it lies beyond Avro's range, as a timestamp again. */
    static Object finite(Object value, boolean zoned) {
        if (value instanceof Special special && special.text().startsWith("+")) {
            return zoned ? Instant.parse(special.text()) : LocalDateTime.parse(special.text());
        }
        return value;
    }

    private static long micros(long seconds, int nanos, int digits) {
        Capacity.requireFraction(nanos, digits);
        return Math.addExact(Math.multiplyExact(seconds, MICROS), nanos / 1000);
    }

    private static boolean isPositiveInfinity(Object special) {
        if (!special.equals(Special.INFINITY) && !special.equals(Special.NEGATIVE_INFINITY)) {
            throw new IllegalArgumentException("PostgreSQL has no such date");
        }
        return special.equals(Special.INFINITY);
    }

    static final class DateCodec implements Codec {
        @Override
        public Object read(ByteBuffer bytes, int offset, int length) {
            int days = bytes.getInt(offset);
            return switch (days) {
                case Integer.MAX_VALUE -> Special.INFINITY;
                case Integer.MIN_VALUE -> Special.NEGATIVE_INFINITY;
                default -> LocalDate.ofEpochDay(days + EPOCH_DAYS);
            };
        }

        @Override
        public void write(Object value, CopyBuffer out) {
            int days = value instanceof LocalDate date
                    ? Math.toIntExact(date.toEpochDay() - EPOCH_DAYS)
                    : isPositiveInfinity(value) ? Integer.MAX_VALUE : Integer.MIN_VALUE;
            out.field(Integer.BYTES).putInt(days);
        }
    }

    record TimeCodec(int digits) implements Codec {
        @Override
        public Object read(ByteBuffer bytes, int offset, int length) {
            long micros = bytes.getLong(offset);
            return micros == MICROS_PER_DAY ? Special.END_OF_DAY : LocalTime.ofNanoOfDay(micros * 1000);
        }

        @Override
        public void write(Object value, CopyBuffer out) {
            if (value instanceof Special && !value.equals(Special.END_OF_DAY)) {
                throw new IllegalArgumentException("PostgreSQL has no such time");
            }
            long micros = value instanceof LocalTime time
                    ? micros(time.toSecondOfDay(), time.getNano(), digits)
                    : MICROS_PER_DAY;
            out.field(Long.BYTES).putLong(micros);
        }
    }

    record TimestampCodec(int digits, boolean zoned) implements Codec {
        @Override
        public Object read(ByteBuffer bytes, int offset, int length) {
            long micros = bytes.getLong(offset);
            if (micros == Long.MAX_VALUE || micros == Long.MIN_VALUE) {
                return micros > 0 ? Special.INFINITY : Special.NEGATIVE_INFINITY;
            }
            Instant instant = instant(micros);
            Object value = zoned
                    ? instant
                    : LocalDateTime.ofEpochSecond(instant.getEpochSecond(), instant.getNano(), ZoneOffset.UTC);
            return micros > LAST_AVRO_MICROS ? new Special(Values.text(value)) : value;
        }

        @Override
        public void write(Object given, CopyBuffer out) {
            Object value = finite(given, zoned);
            long micros;
            if (value instanceof Instant instant) {
                micros = micros(instant.getEpochSecond() - EPOCH_SECONDS, instant.getNano(), digits);
            } else if (value instanceof LocalDateTime local) {
                micros = micros(local.toEpochSecond(ZoneOffset.UTC) - EPOCH_SECONDS, local.getNano(), digits);
            } else {
                micros = isPositiveInfinity(value) ? Long.MAX_VALUE : Long.MIN_VALUE;
            }
            out.field(Long.BYTES).putLong(micros);
        }
    }
}
