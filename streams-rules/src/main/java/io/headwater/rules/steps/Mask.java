package io.headwater.rules.steps;

import static java.util.Objects.requireNonNullElse;

import io.headwater.schematypes.ColumnType;
import java.util.LinkedHashMap;
import java.util.Map;

/** {@code mask}: hides columns' values. */
public record Mask(Map<ColumnName, Masking> columns) implements Rule {
    @Override
    public String title() {
        return "mask " + ColumnName.join(columns.keySet());
    }

    @Override
    public void plan(Draft draft) {
        columns.forEach((name, masking) -> {
            Cell cell = draft.changed(name);
            ColumnType type = cell.column().type();
            Map<Source, Boolean> sources = new LinkedHashMap<>(cell.sources());
            sources.replaceAll((source, masked) -> true);
            int slot = draft.write(
                    name,
                    masking.type(type),
                    sources,
                    masking + "("
                            + requireNonNullElse(
                                    cell.expression(), cell.column().name()) + ")");
            // The quarantine masks the input once, and neither of two masks may be enough by itself.
            draft.masks.merge(cell.column().id(), masking, (first, second) -> new Masking.Null());
            draft.each(row -> row.slots[slot] = masking.apply(row.slots[cell.slot()], type));
        });
    }
}
