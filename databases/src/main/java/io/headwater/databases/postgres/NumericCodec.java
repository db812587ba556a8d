package io.headwater.databases.postgres;

import io.headwater.schematypes.Special;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.util.Map;
import org.postgresql.util.ByteConverter;

/**
 * The type numeric: a count of digits, a weight, a sign and a scale, then digits to the base 10,000.
 *
 * @param scale the most digits after the point that the column keeps
 */
record NumericCodec(int scale) implements Codec {
    private static final int HEAD = 8;
    private static final int SIGN_OFFSET = 4;
    private static final int BASE = 10_000;
    private static final int NEGATIVE = 0x4000;

    /** So many digits fit a long, also after up to three zeros have filled the last group. */
    private static final int LONG_DIGITS = 15;

    private static final int NOT_FINITE = 0xC000;
    private static final Map<Special, Integer> SIGNS =
            Map.of(Special.NAN, NOT_FINITE, Special.INFINITY, 0xD000, Special.NEGATIVE_INFINITY, 0xF000);

    @Override
    public Object read(ByteBuffer bytes, int offset, int length) {
        int sign = Short.toUnsignedInt(bytes.getShort(offset + SIGN_OFFSET));
        if (sign < NOT_FINITE) {
            return ByteConverter.numeric(bytes.array(), bytes.arrayOffset() + offset, length);
        }
        return SIGNS.entrySet().stream()
                .filter(entry -> entry.getValue() == sign)
                .findFirst()
                .orElseThrow()
                .getKey();
    }

    @Override
    public void write(Object value, CopyBuffer out) {
        if (value instanceof BigDecimal decimal) {
            if (decimal.scale() > scale
                    && decimal.signum() != 0
                    && decimal.stripTrailingZeros().scale() > scale) {
                throw new IllegalArgumentException("the number would be rounded");
            }
            if (decimal.precision() <= LONG_DIGITS && decimal.scale() >= 0 && decimal.scale() <= LONG_DIGITS) {
                writeSmall(decimal, out);
            } else {
                out.field(ByteConverter.numeric(decimal));
            }
            return;
        }
        Integer sign = SIGNS.get(value);
        if (sign == null) {
            throw new IllegalArgumentException("PostgreSQL has no such number");
        }
        out.field(HEAD).putInt(0).putShort(sign.shortValue()).putShort((short) 0);
    }

    /** The driver's conversion divides BigIntegers, which takes longer than all other columns of a usual row. */
    private static void writeSmall(BigDecimal decimal, CopyBuffer out) {
        int fractionGroups = (decimal.scale() + 3) / 4;
        long rest = Math.abs(decimal.scaleByPowerOfTen(4 * fractionGroups).longValue());
        int groups = 0;
        for (long left = rest; left > 0; left /= BASE) {
            groups++;
        }
        ByteBuffer field = out.field(HEAD + Short.BYTES * groups)
                .putShort((short) groups)
                .putShort((short) (groups - fractionGroups - 1))
                .putShort((short) (decimal.signum() < 0 ? NEGATIVE : 0))
                .putShort((short) decimal.scale());
        int first = field.position();
        for (int i = groups - 1; i >= 0; i--, rest /= BASE) {
            field.putShort(first + Short.BYTES * i, (short) (rest % BASE));
        }
        field.position(first + Short.BYTES * groups);
    }
}
