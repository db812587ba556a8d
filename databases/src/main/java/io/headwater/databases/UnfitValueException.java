package io.headwater.databases;

import io.headwater.schematypes.Column;
import io.headwater.schematypes.HeadwaterException;
import io.headwater.schematypes.TableSchema;
import io.headwater.schematypes.Values;
import java.util.Arrays;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** A column of a target cannot hold a value exactly. */
public final class UnfitValueException extends HeadwaterException {
    private static final long serialVersionUID = 1L;

    /** The reason says what is wrong with the value, and does not quote it. */
    public UnfitValueException(TableSchema table, Column column, @Nullable Object[] row, String reason) {
        super("Cannot write column " + column.name() + " (" + column.typeText() + ") of " + table.name()
                + " in the row with the key " + key(table, row) + ": " + reason
                + ". Pass the topic through a rule service that changes or filters such values.");
    }

    /** The row's key, for a message. */
    public static String key(TableSchema table, @Nullable Object[] row) {
        return Arrays.stream(table.keyIndexes())
                .mapToObj(index -> row[index] == null ? "NULL" : Values.text(row[index]))
                .collect(Collectors.joining(", ", "(", ")"));
    }
}
