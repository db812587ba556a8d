package io.headwater.rules.steps;

import io.headwater.schematypes.ColumnType;
import io.headwater.schematypes.Special;
import io.headwater.schematypes.Values;
import java.math.BigDecimal;
import java.nio.charset.StandardCharsets;
import java.security.GeneralSecurityException;
import java.security.MessageDigest;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** One way to hide a value. NULL stays NULL. Its text is its name, and never a secret. Safe for many threads. */
public sealed interface Masking {
    /** The type of the masked values. */
    ColumnType type(ColumnType original);

    @Nullable
    String hide(String text);

    /** The masked value, for one of the original type. */
    default @Nullable Object apply(@Nullable Object value, ColumnType original) {
        if (value == null || (value instanceof Special && value.equals(Special.UNAVAILABLE))) {
            return value;
        }
        // Neither padding nor scale counts, so that widening a column keeps its hashes.
        String text = Values.text(value instanceof BigDecimal decimal ? decimal.stripTrailingZeros() : value);
        return hide(original instanceof ColumnType.Text padded && padded.fixed() ? text.stripTrailing() : text);
    }

    /** Every value becomes NULL. */
    record Null() implements Masking {
        @Override
        public ColumnType type(ColumnType original) {
            return original;
        }

        @Override
        public @Nullable String hide(String text) {
            return null;
        }

        @Override
        public String toString() {
            return "null";
        }
    }

    /** Stars for all but the first and last characters. A value that is no longer than those is all stars. */
    record Partial(int first, int last) implements Masking {
        @Override
        public ColumnType type(ColumnType original) {
            return original instanceof ColumnType.Text text
                    ? new ColumnType.Text(text.length(), false, text.national())
                    : ColumnType.TEXT;
        }

        @Override
        public String hide(String text) {
            int length = text.codePointCount(0, text.length());
            return length <= first + last
                    ? "*".repeat(length)
                    : text.substring(0, text.offsetByCodePoints(0, first))
                            + "*".repeat(length - first - last)
                            + text.substring(text.offsetByCodePoints(text.length(), -last));
        }

        @Override
        public String toString() {
            return "partial";
        }
    }

    /** HMAC-SHA-256 of the value's text, in hexadecimal. Equal values stay equal, so the column can still be joined on. */
    final class Hash implements Masking {
        private static final int BLOCK = 64;

        /** SHA-256 after the key's two blocks. Going on from copies of them halves the work that {@code Mac} does. */
        private final MessageDigest inner;

        private final MessageDigest outer;

        public Hash(String secret) {
            byte[] key = secret.getBytes(StandardCharsets.UTF_8);
            key = key.length > BLOCK ? sha256().digest(key) : key;
            inner = keyed(key, 0x36);
            outer = keyed(key, 0x5c);
        }

        @Override
        public ColumnType type(ColumnType original) {
            return ColumnType.varchar(64);
        }

        @Override
        public String hide(String text) {
            return Values.text(finish(outer, finish(inner, text.getBytes(StandardCharsets.UTF_8))));
        }

        @Override
        public String toString() {
            return "hash";
        }

        private static byte[] finish(MessageDigest begun, byte[] rest) {
            try {
                return ((MessageDigest) begun.clone()).digest(rest);
            } catch (CloneNotSupportedException e) {
                throw new IllegalStateException(e);
            }
        }

        private static MessageDigest keyed(byte[] key, int pad) {
            MessageDigest digest = sha256();
            for (byte part : Arrays.copyOf(key, BLOCK)) {
                digest.update((byte) (part ^ pad));
            }
            return digest;
        }

        private static MessageDigest sha256() {
            try {
                return MessageDigest.getInstance("SHA-256");
            } catch (GeneralSecurityException e) {
                throw new IllegalStateException(e);
            }
        }
    }
}
