package io.headwater.databases;

import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A type's text, taken apart: {@code timestamp(3) with time zone} has the name {@code timestamp with time zone} and the
 * size 3. Text of any other shape is not a type, which keeps a schema from smuggling SQL into DDL.
 */
public record NativeType(
        String name, @Nullable Integer size, @Nullable Integer scale) {
    private static final Pattern SHAPE =
            Pattern.compile("([A-Za-z][A-Za-z0-9_ ]*)(?:\\((\\d{1,9})(?:,(-?\\d{1,9}))?\\))?([A-Za-z ]*)");

    /** Text that is no type has an empty name. */
    public static NativeType parse(String text) {
        Matcher parts = SHAPE.matcher(text);
        return parts.matches()
                ? new NativeType(parts.group(1) + parts.group(4), number(parts.group(2)), number(parts.group(3)))
                : new NativeType("", null, null);
    }

    public int sizeOr(int otherwise) {
        return size == null ? otherwise : size;
    }

    public int scaleOr(int otherwise) {
        return scale == null ? otherwise : scale;
    }

    private static @Nullable Integer number(@Nullable String digits) {
        return digits == null ? null : Integer.valueOf(digits);
    }
}
