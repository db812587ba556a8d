package io.headwater.rules.steps;

import io.headwater.rules.sql.Term;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** {@code set}: gives columns new values. As in an UPDATE, all its expressions see the row as it was before the step. */
public record Assign(Map<ColumnName, Sql> values) implements Rule {
    @Override
    public String title() {
        return "set " + ColumnName.join(values.keySet());
    }

    @Override
    public void plan(Draft draft) {
        List<Runnable> writes = new ArrayList<>();
        values.forEach((name, sql) -> {
            Cell old = draft.overwritten(name);
            Draft.Reading reading = draft.computing();
            Term term = sql.compile(expression ->
                    expression.value(reading, old == null ? null : old.column().type()));
            writes.add(() -> {
                int slot = draft.write(name, term.type(), reading.sources, sql.toString());
                draft.each(row -> row.slots[slot] = term.evaluate(row.frame));
            });
        });
        writes.forEach(Runnable::run);
    }
}
