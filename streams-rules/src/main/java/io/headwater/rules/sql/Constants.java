package io.headwater.rules.sql;

import io.headwater.schematypes.ColumnType;
import io.headwater.schematypes.Values;
import java.time.DateTimeException;
import java.util.Optional;

/** Reads values as people write them between SQL's quotes. */
public final class Constants {
    private Constants() {}

    /** The value of this type that the text spells, as in SQL or else as {@link Values#text} does. */
    public static Optional<Object> read(ColumnType type, String text) {
        Kind kind = Kind.of(type);
        try {
            return Optional.of(kind == Kind.OTHER ? Values.parse(type, text) : Notation.parse(text, kind));
        } catch (ValueException | IllegalArgumentException | DateTimeException e) {
            return Optional.empty();
        }
    }
}
