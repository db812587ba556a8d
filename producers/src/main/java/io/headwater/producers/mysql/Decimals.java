package io.headwater.producers.mysql;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;

/** Decimals as the server packs them: nine digits in four bytes, outwards from the point, inverted if negative. */
final class Decimals {
    private static final int GROUP = 9;
    private static final int LONG_DIGITS = 18;
    private static final int[] WIDTHS = {0, 1, 1, 2, 2, 3, 3, 4, 4, 4};
    private static final long[] POWERS = {
        1, 10, 100, 1_000, 10_000, 100_000, 1_000_000, 10_000_000, 100_000_000, 1_000_000_000
    };

    private Decimals() {}

    static int width(int precision, int scale) {
        int whole = precision - scale;
        return (whole / GROUP + scale / GROUP) * 4 + WIDTHS[whole % GROUP] + WIDTHS[scale % GROUP];
    }

    static BigDecimal read(ByteBuffer in, int precision, int scale) {
        boolean negative = in.get(in.position()) >= 0;
        int whole = precision - scale;
        long small = 0;
        BigInteger large = BigInteger.ZERO;
        int done = 0;
        while (done < precision) {
            int digits = done == 0 && whole % GROUP != 0 ? whole % GROUP : Math.min(GROUP, precision - done);
            int bits = 8 * WIDTHS[digits];
            long group = Bytes.big(in, WIDTHS[digits]) ^ (done == 0 ? 1L << (bits - 1) : 0);
            group = negative ? group ^ ((1L << bits) - 1) : group;
            if (precision <= LONG_DIGITS) {
                small = small * POWERS[digits] + group;
            } else {
                large = large.multiply(BigInteger.valueOf(POWERS[digits])).add(BigInteger.valueOf(group));
            }
            done += digits;
        }
        BigDecimal value = precision <= LONG_DIGITS ? BigDecimal.valueOf(small, scale) : new BigDecimal(large, scale);
        return negative ? value.negate() : value;
    }
}
