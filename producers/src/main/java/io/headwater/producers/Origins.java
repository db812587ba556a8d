package io.headwater.producers;

import io.headwater.schematypes.Origin;
import java.nio.charset.StandardCharsets;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * Stamps records with where they came from. A position is the source's commit position and an ordinal, in hexadecimal
 * digits of fixed width, so it is unique and rises as text does.
 */
final class Origins {
    private static final int BASE_DIGITS = 16;
    private static final int ORDINAL_DIGITS = 10;
    private static final byte[] DIGITS = "0123456789ABCDEF".getBytes(StandardCharsets.US_ASCII);

    private final String system;
    private final byte[] position = new byte[BASE_DIGITS + 1 + ORDINAL_DIGITS];
    private long base;
    private long ordinal;

    Origins(String system, long base, long ordinal) {
        this.system = system;
        this.base = base;
        this.ordinal = ordinal;
        position[BASE_DIGITS] = '-';
        spell(base, 0, BASE_DIGITS);
    }

    Origin next(Moment moment, long now) {
        if (moment.position() > base) {
            base = moment.position();
            ordinal = 0;
            spell(base, 0, BASE_DIGITS);
        }
        spell(++ordinal, BASE_DIGITS + 1, ORDINAL_DIGITS);
        String text = new String(position, StandardCharsets.ISO_8859_1);
        @Nullable Instant committed = moment.commitTime();
        return new Origin(system, moment.transaction(), moment.rowId(), text, committed, Instant.ofEpochMilli(now));
    }

    long base() {
        return base;
    }

    long ordinal() {
        return ordinal;
    }

    private void spell(long number, int from, int digits) {
        for (int i = 0; i < digits; i++) {
            position[from + i] = DIGITS[(int) (number >>> (4 * (digits - 1 - i))) & 0xf];
        }
    }
}
