package io.headwater.rules.steps;

import io.headwater.schematypes.Change;
import io.headwater.schematypes.TableSchema;
import org.jspecify.annotations.Nullable;

/** The rows of another topic, by key. */
public interface Table {
    /** Its newest schema. */
    TableSchema schema();

    /** The row with this key, as {@link io.headwater.wire.Keys#text} spells it. */
    @Nullable
    Change find(String key);

    /** A table for planning alone. */
    static Table empty(TableSchema schema) {
        return new Table() {
            @Override
            public TableSchema schema() {
                return schema;
            }

            @Override
            public @Nullable Change find(String key) {
                return null;
            }
        };
    }
}
