package io.headwater.loaders;

import io.headwater.schematypes.Change;
import io.headwater.schematypes.Column;
import io.headwater.schematypes.ColumnType;
import io.headwater.schematypes.TableSchema;
import io.headwater.schematypes.Values;
import org.jspecify.annotations.Nullable;

/** Turns changes of one schema into rows of a target table, matching columns by id. */
final class Projection {
    private final int[] sources;
    private final @Nullable ColumnType[] widenTo;
    private final @Nullable MetadataColumn[] metadata;

    Projection(TableSchema source, TableSchema table) {
        int width = table.columns().size();
        sources = new int[width];
        widenTo = new ColumnType[width];
        metadata = new MetadataColumn[width];
        for (int i = 0; i < width; i++) {
            Column column = table.columns().get(i);
            sources[i] = source.indexOfId(column.id());
            if (sources[i] < 0) {
                metadata[i] = MetadataColumn.withId(column.id());
            } else if (!source.columns().get(sources[i]).type().equals(column.type())) {
                widenTo[i] = column.type();
            }
        }
    }

    @Nullable
    Object[] row(Change change) {
        @Nullable Object[] values = change.row();
        @Nullable Object[] row = new Object[sources.length];
        for (int i = 0; i < row.length; i++) {
            MetadataColumn meta = metadata[i];
            Object value = sources[i] >= 0 ? values[sources[i]] : meta == null ? null : meta.valueOf(change);
            ColumnType wider = widenTo[i];
            row[i] = value == null || wider == null ? value : Values.widen(value, wider);
        }
        return row;
    }
}
