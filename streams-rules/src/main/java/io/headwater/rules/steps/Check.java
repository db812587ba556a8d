package io.headwater.rules.steps;

import static java.util.Objects.requireNonNullElse;

import io.headwater.rules.sql.Frame;
import io.headwater.rules.sql.Term;
import io.headwater.schematypes.Audit.Outcome;
import io.headwater.schematypes.Audit.Verdict;
import io.headwater.schematypes.ColumnType;
import io.headwater.schematypes.Values;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * {@code check}: gives each row a verdict. NULL passes, as in SQL's CHECK.
 *
 * @param otherwise the outcome of a row that does not pass and is not fixed
 * @param fix new values for a row that does not pass, which then goes on with a warning
 */
public record Check(String title, Condition condition, Outcome otherwise, Map<ColumnName, Sql> fix) implements Rule {
    /** Says why a row does not pass, or null if it does. */
    private interface Test {
        @Nullable
        String flaw(Frame frame);
    }

    private record Repair(String id, int from, int to, Term value) {}

    @Override
    public void plan(Draft draft) {
        Draft.Reading tested = otherwise == Outcome.FAIL && fix.isEmpty() ? draft.deciding() : draft.computing();
        Test test = compile(condition, tested);
        Verdict pass = draft.judges();
        List<Repair> repairs = repairs(draft, tested);
        Outcome outcome = repairs.isEmpty() ? otherwise : Outcome.WARN;
        draft.each(row -> {
            String flaw = test.flaw(row.frame);
            if (flaw == null) {
                row.pass(pass);
                for (Repair repair : repairs) {
                    row.slots[repair.to] = row.slots[repair.from];
                }
                return;
            }
            Map<String, @Nullable String> replaced = new LinkedHashMap<>();
            for (Repair repair : repairs) {
                Object old = row.slots[repair.from];
                row.slots[repair.to] = repair.value.evaluate(row.frame);
                replaced.put(repair.id, old == null ? null : Values.text(old));
            }
            row.flaw(pass, outcome, flaw, replaced);
        });
    }

    private List<Repair> repairs(Draft draft, Draft.Reading tested) {
        List<Supplier<Repair>> writes = new ArrayList<>();
        fix.forEach((name, sql) -> {
            Cell cell = draft.changed(name);
            ColumnType type = cell.column().type();
            Draft.Reading reading = draft.computing();
            reading.add(cell.sources());
            reading.add(tested.sources);
            Term value = sql.compile(expression -> expression.exactly(reading, type));
            String how =
                    requireNonNullElse(cell.expression(), cell.column().name()) + ", or " + sql + " unless " + title;
            writes.add(() ->
                    new Repair(cell.column().id(), cell.slot(), draft.write(name, type, reading.sources, how), value));
        });
        return writes.stream().map(Supplier::get).toList();
    }

    private static Test compile(Condition condition, Draft.Reading reading) {
        if (condition instanceof Condition.That that) {
            Term term = reading.condition(that.sql());
            String flaw = that.name() + " is false";
            return frame -> Boolean.FALSE.equals(term.evaluate(frame)) ? flaw : null;
        }
        Condition.Group group = (Condition.Group) condition;
        List<Test> members =
                group.members().stream().map(member -> compile(member, reading)).toList();
        String prefix = group.name().isEmpty() ? "" : group.name() + ": ";
        return frame -> {
            String flaws = null;
            for (Test member : members) {
                String flaw = member.flaw(frame);
                if (flaw != null) {
                    flaws = flaws == null ? prefix + flaw : flaws + ", and " + flaw;
                } else if (!group.all()) {
                    return null;
                }
            }
            return flaws;
        };
    }
}
