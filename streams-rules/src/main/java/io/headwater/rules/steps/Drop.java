package io.headwater.rules.steps;

import java.util.List;

/** {@code drop}: leaves columns out. */
public record Drop(List<ColumnName> columns) implements Rule {
    @Override
    public String title() {
        return "drop " + ColumnName.join(columns);
    }

    @Override
    public void plan(Draft draft) {
        for (ColumnName name : columns) {
            Cell cell = draft.changed(name);
            draft.cells.remove(cell);
            draft.dropped.add(cell.column().id());
        }
    }
}
