package io.headwater.rules.steps;

import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.Map;

/** {@code rename}: gives columns new names, all at once. They keep their ids. */
public record Rename(Map<ColumnName, String> names) implements Rule {
    @Override
    public String title() {
        return "rename " + ColumnName.join(names.keySet());
    }

    @Override
    public void plan(Draft draft) {
        Map<Cell, String> renamed = new LinkedHashMap<>();
        names.forEach((old, name) -> {
            if (renamed.put(draft.cell(old), name) != null) {
                throw old.mistake(old.name() + " is renamed twice. Keep one.");
            }
        });
        renamed.forEach(draft::rename);
        names.forEach((old, name) -> {
            if (Collections.frequency(draft.columnNames(), name) > 1) {
                throw old.mistake("there is a column " + name + " already. Drop or rename that one first.");
            }
        });
    }
}
