package io.headwater.rules.sql;

import io.headwater.schematypes.Change;
import io.headwater.schematypes.ChangeType;
import io.headwater.schematypes.Column;
import io.headwater.schematypes.ColumnType;
import io.headwater.schematypes.TableSchema;
import java.util.List;

/** A scope in which each column's slot is its position. */
record Columns(TableSchema schema) implements Scope {
    @Override
    public List<String> names(boolean old) {
        return schema.columns().stream().map(Column::name).toList();
    }

    @Override
    public Term column(String name, boolean old) {
        int index = schema.indexOfName(name);
        ColumnType type = schema.columns().get(index).type();
        return old ? Term.old(type, index) : Term.slot(type, index);
    }

    Frame frame(Object... row) {
        return new Frame(row, Change.of(ChangeType.INSERT, schema, row));
    }
}
