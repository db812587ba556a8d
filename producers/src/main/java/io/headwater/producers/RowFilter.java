package io.headwater.producers;

import io.headwater.schematypes.TableSchema;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A table's {@code where}. Headwater evaluates it, never the source, so that snapshot and log agree. */
public interface RowFilter {
    /** As the user wrote it. */
    String text();

    /** Refuses a schema that the condition does not fit. */
    Test compile(TableSchema schema);

    /** The condition for rows of one schema. */
    interface Test {
        /** The names of the columns that it reads. */
        List<String> columns();

        /** Null if that depends on a value that is unavailable. */
        @Nullable
        Boolean holds(@Nullable Object[] row);
    }
}
