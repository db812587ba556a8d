package io.headwater.producers;

import io.headwater.schematypes.Special;
import io.headwater.schematypes.Values;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import org.jspecify.annotations.Nullable;

/**
 * 64 bits that depend on all of a row's values and their order. Polling stores them, so another way to compute them
 * would send every row again.
 */
public final class RowDigest {
    private static final long STEP = 0x9E3779B97F4A7C15L;

    private RowDigest() {}

    public static long of(@Nullable Object[] row) {
        long digest = 0;
        for (Object value : row) {
            digest = value == null ? mix(digest, 0) : add(mix(digest, value instanceof Special ? 1 : 2), value);
        }
        return digest;
    }

    /** A digest that depends on both numbers; SplitMix64's finalizer spreads their bits. */
    public static long mix(long digest, long more) {
        long bits = (digest + STEP) ^ more;
        bits = (bits ^ (bits >>> 30)) * 0xBF58476D1CE4E5B9L;
        bits = (bits ^ (bits >>> 27)) * 0x94D049BB133111EBL;
        return bits ^ (bits >>> 31);
    }

    private static long add(long digest, Object value) {
        if (value instanceof Long whole) {
            return mix(digest, whole);
        } else if (value instanceof Double || value instanceof Float) {
            return mix(digest, Double.doubleToLongBits(((Number) value).doubleValue()));
        } else if (value instanceof BigDecimal decimal) {
            return bytes(mix(digest, decimal.scale()), decimal.unscaledValue().toByteArray());
        } else if (value instanceof Instant instant) {
            return mix(mix(digest, instant.getEpochSecond()), instant.getNano());
        } else if (value instanceof LocalDateTime time) {
            return mix(mix(digest, time.toEpochSecond(ZoneOffset.UTC)), time.getNano());
        } else if (value instanceof LocalDate date) {
            return mix(digest, date.toEpochDay());
        }
        return value instanceof byte[] binary ? bytes(digest, binary) : text(digest, Values.text(value));
    }

    private static long text(long start, String text) {
        long digest = mix(start, text.length());
        long word = 0;
        for (int i = 0; i < text.length(); i++) {
            word = word << Character.SIZE | text.charAt(i);
            digest = i % 4 == 3 ? mix(digest, word) : digest;
        }
        return mix(digest, word);
    }

    private static long bytes(long start, byte[] bytes) {
        long digest = mix(start, bytes.length);
        long word = 0;
        for (int i = 0; i < bytes.length; i++) {
            word = word << Byte.SIZE | (bytes[i] & 0xff);
            digest = i % 8 == 7 ? mix(digest, word) : digest;
        }
        return mix(digest, word);
    }
}
