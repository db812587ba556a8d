package io.headwater.wire;

import com.fasterxml.jackson.core.io.JsonStringEncoder;
import io.headwater.schematypes.Change;
import io.headwater.schematypes.ColumnType;
import io.headwater.schematypes.TableSchema;
import io.headwater.schematypes.Values;
import java.math.BigDecimal;
import java.nio.charset.StandardCharsets;
import org.jspecify.annotations.Nullable;

/**
 * The Kafka keys of one table's rows: the key's values as a JSON array, such as {@code [42,"a"]}. It holds no names, no
 * schema id, no trailing zeros and no padding, so widening or renaming a key column never moves a row to another
 * partition. Safe for many threads.
 */
public final class Keys {
    private final int[] indexes;
    private final boolean[] padded;

    public Keys(TableSchema schema) {
        indexes = schema.keyIndexes();
        padded = new boolean[indexes.length];
        for (int i = 0; i < indexes.length; i++) {
            padded[i] = schema.columns().get(indexes[i]).type() instanceof ColumnType.Text text && text.fixed();
        }
    }

    /** The Kafka key of one change; null for a mark, or if the table has no key. */
    public static byte @Nullable [] of(Change change) {
        return change.type().isMark() ? null : new Keys(change.schema()).bytes(change.row());
    }

    /** The row's Kafka key, or null if the table has no key. */
    public byte @Nullable [] bytes(@Nullable Object[] row) {
        return indexes.length == 0 ? null : text(row).getBytes(StandardCharsets.UTF_8);
    }

    /** The row's key as text. */
    public String text(@Nullable Object[] row) {
        StringBuilder json = new StringBuilder(24).append('[');
        for (int i = 0; i < indexes.length; i++) {
            if (i > 0) {
                json.append(',');
            }
            append(json, row[indexes[i]], padded[i]);
        }
        return json.append(']').toString();
    }

    /** Equal for two rows exactly if their keys are, and cheaper than the text where the key is one whole number. */
    public Object identity(@Nullable Object[] row) {
        return indexes.length == 1 && row[indexes[0]] instanceof Long number ? number : text(row);
    }

    /** A copy of the row with only its key, as a delete carries it. */
    public @Nullable Object[] only(@Nullable Object[] row) {
        @Nullable Object[] key = new Object[row.length];
        for (int index : indexes) {
            key[index] = row[index];
        }
        return key;
    }

    private static void append(StringBuilder json, @Nullable Object value, boolean padded) {
        if (value instanceof Long whole) {
            json.append(whole.longValue());
        } else if (value == null || value instanceof Boolean || value instanceof Integer) {
            json.append(value);
        } else if (value instanceof BigDecimal decimal) {
            json.append(decimal.stripTrailingZeros().toPlainString());
        } else if (value instanceof Number binary && Double.isFinite(binary.doubleValue())) {
            // All its digits: the shortest spelling differs between Java versions, and between REAL and DOUBLE.
            append(json, new BigDecimal(binary.doubleValue()), false);
        } else {
            String text = Values.text(value);
            int end = text.length();
            while (padded && end > 0 && text.charAt(end - 1) == ' ') {
                end--;
            }
            json.append('"');
            JsonStringEncoder.getInstance().quoteAsString(text.substring(0, end), json);
            json.append('"');
        }
    }
}
