package io.headwater.schematypes.avro;

import java.time.Instant;

/** A unit in which Avro counts time. */
record Ticks(int digits, int perSecond, int nanosEach) {
    static final Ticks MICROS = new Ticks(6, 1_000_000, 1_000);

    static Ticks of(String logicalType) {
        if (logicalType.endsWith("millis")) {
            return new Ticks(3, 1_000, 1_000_000);
        }
        return logicalType.endsWith("micros") ? MICROS : new Ticks(9, 1_000_000_000, 1);
    }

    long seconds(long count) {
        return Math.floorDiv(count, perSecond);
    }

    int nanos(long count) {
        return Math.floorMod(count, perSecond) * nanosEach;
    }

    Instant instant(long count) {
        return Instant.ofEpochSecond(seconds(count), nanos(count));
    }

    long count(Instant instant) {
        return count(instant.getEpochSecond(), instant.getNano());
    }

    long count(long seconds, int nanos) {
        if (nanos % nanosEach != 0) {
            throw new ArithmeticException("too many fraction digits");
        }
        return Math.addExact(Math.multiplyExact(seconds, perSecond), nanos / nanosEach);
    }
}
