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
            out.field(ByteConverter.numeric(decimal));
            return;
        }
        Integer sign = SIGNS.get(value);
        if (sign == null) {
            throw new IllegalArgumentException("PostgreSQL has no such number");
        }
        out.field(HEAD).putInt(0).putShort(sign.shortValue()).putShort((short) 0);
    }
}
