package io.headwater.rules.steps;

import io.headwater.schematypes.ColumnType;
import io.headwater.schematypes.Special;
import io.headwater.schematypes.Values;
import java.math.BigDecimal;
import java.nio.charset.StandardCharsets;
import java.security.GeneralSecurityException;
import java.util.function.UnaryOperator;
import javax.crypto.Mac;
import javax.crypto.spec.SecretKeySpec;
import org.jspecify.annotations.Nullable;

/** One way to hide a value. NULL stays NULL. Safe for many threads. */
public final class Masking {
    /** Every value becomes NULL. */
    public static final Masking NULL = new Masking("null", UnaryOperator.identity(), null);

    private static final String HMAC = "HmacSHA256";

    private final String name;
    private final UnaryOperator<ColumnType> type;
    private final @Nullable UnaryOperator<String> hide;

    private Masking(String name, UnaryOperator<ColumnType> type, @Nullable UnaryOperator<String> hide) {
        this.name = name;
        this.type = type;
        this.hide = hide;
    }

    /** HMAC-SHA-256 of the value's text, in hexadecimal. Equal values stay equal, so the column can still be joined on. */
    public static Masking hash(String secret) {
        SecretKeySpec key = new SecretKeySpec(secret.getBytes(StandardCharsets.UTF_8), HMAC);
        ThreadLocal<Mac> macs = ThreadLocal.withInitial(() -> mac(key));
        return new Masking(
                "hash",
                any -> ColumnType.varchar(64),
                text -> Values.text(macs.get().doFinal(text.getBytes(StandardCharsets.UTF_8))));
    }

    /** Stars for all but the first and last characters. A value that is no longer than those is all stars. */
    public static Masking partial(int first, int last) {
        return new Masking(
                "partial",
                type -> type instanceof ColumnType.Text text
                        ? new ColumnType.Text(text.length(), false, text.national())
                        : ColumnType.TEXT,
                text -> {
                    int length = text.codePointCount(0, text.length());
                    return length <= first + last
                            ? "*".repeat(length)
                            : text.substring(0, text.offsetByCodePoints(0, first))
                                    + "*".repeat(length - first - last)
                                    + text.substring(text.offsetByCodePoints(text.length(), -last));
                });
    }

    ColumnType type(ColumnType original) {
        return type.apply(original);
    }

    @Nullable
    Object apply(@Nullable Object value, ColumnType original) {
        if (value == null || hide == null) {
            return null;
        } else if (value instanceof Special && value.equals(Special.UNAVAILABLE)) {
            return value;
        }
        // Neither padding nor scale counts, so that widening a column keeps its hashes.
        String text = Values.text(value instanceof BigDecimal decimal ? decimal.stripTrailingZeros() : value);
        return hide.apply(original instanceof ColumnType.Text padded && padded.fixed() ? text.stripTrailing() : text);
    }

    /** Its name, and never its secret. */
    @Override
    public String toString() {
        return name;
    }

    private static Mac mac(SecretKeySpec key) {
        try {
            Mac mac = Mac.getInstance(HMAC);
            mac.init(key);
            return mac;
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException(e);
        }
    }
}
