package io.headwater.operations.verify;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** The values that name a compared row. */
final class Key {
    private final @Nullable Object[] values;

    /** Takes a compared row, which begins with its key. */
    Key(@Nullable Object[] row, int width) {
        this.values = Arrays.copyOf(row, width);
    }

    @Nullable
    Object value(int index) {
        return values[index];
    }

    @Nullable
    Object[] values() {
        return values;
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Key key && Arrays.deepEquals(values, key.values);
    }

    @Override
    public int hashCode() {
        return Arrays.deepHashCode(values);
    }
}
