package io.headwater.schematypes;

import org.jspecify.annotations.Nullable;

/**
 * Stands in a row for a value that its column's Java class cannot hold, such as a decimal {@code NaN}, the date
 * {@code infinity} or the time {@code 24:00:00}.
 */
public record Special(String text) {
    public static final Special NAN = new Special("NaN");
    public static final Special INFINITY = new Special("infinity");
    public static final Special NEGATIVE_INFINITY = new Special("-infinity");
    public static final Special END_OF_DAY = new Special("24:00:00");

    /**
     * The log left the value out, and the row had gone from the source when it was asked for, so a later change deletes
     * the row. This never overwrites a value.
     */
    public static final Special UNAVAILABLE = new Special("unavailable");

    /** Whether a row's value is {@link #UNAVAILABLE}. */
    public static boolean isUnavailable(@Nullable Object value) {
        return value instanceof Special && value.equals(UNAVAILABLE);
    }

    @Override
    public String toString() {
        return text;
    }
}
