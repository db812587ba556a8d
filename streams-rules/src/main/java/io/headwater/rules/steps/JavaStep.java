package io.headwater.rules.steps;

import io.headwater.rules.RowStep;
import io.headwater.rules.sql.Expression;
import io.headwater.rules.sql.ValueException;
import io.headwater.schematypes.Audit.Outcome;
import io.headwater.schematypes.Audit.Verdict;
import io.headwater.schematypes.ColumnType;
import io.headwater.schematypes.HeadwaterException;
import io.headwater.schematypes.Special;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * {@code java}: a user's class. It says beforehand what it reads and sets, so that schema and lineage stay exact.
 *
 * @param sets the type of each column that it sets
 */
public record JavaStep(RowStep code, List<ColumnName> reads, Map<ColumnName, ColumnType> sets) implements Rule {
    /** The slot of the column's earlier value is -1 if it had none of this type. */
    private record Target(ColumnType type, int earlier, int slot) {}

    @Override
    public String title() {
        return "java " + code.getClass().getName();
    }

    @Override
    public void plan(Draft draft) {
        Draft.Reading reading = draft.deciding();
        Map<String, Integer> readable = new HashMap<>();
        for (ColumnName name : reads) {
            Cell cell = draft.cell(name);
            reading.add(cell.sources());
            readable.put(name.name(), cell.slot());
        }
        Map<String, Target> targets = new HashMap<>();
        sets.forEach((name, type) -> {
            Cell old = draft.overwritten(name);
            Draft.Reading sources = draft.computing();
            sources.add(reading.sources);
            sources.add(old == null ? Map.of() : old.sources());
            int earlier = old != null && old.column().type().equals(type) ? old.slot() : -1;
            targets.put(name.name(), new Target(type, earlier, draft.write(name, type, sources.sources, title())));
        });
        Verdict pass = draft.judges();
        draft.each(row -> new Call(row, readable, targets).run(code, pass));
    }

    private static final class Call implements RowStep.Row {
        private final Judgement row;
        private final Map<String, Integer> readable;
        private final Map<String, Target> targets;
        private Outcome outcome = Outcome.PASS;
        private @Nullable String reason;

        Call(Judgement row, Map<String, Integer> readable, Map<String, Target> targets) {
            this.row = row;
            this.readable = readable;
            this.targets = targets;
        }

        void run(RowStep code, Verdict pass) {
            boolean unavailable =
                    readable.values().stream().anyMatch(slot -> Special.UNAVAILABLE.equals(row.slots[slot]));
            for (Target target : targets.values()) {
                row.slots[target.slot] =
                        unavailable ? Special.UNAVAILABLE : target.earlier < 0 ? null : row.slots[target.earlier];
            }
            try {
                if (!unavailable) {
                    code.apply(this);
                }
            } catch (ValueException | HeadwaterException e) {
                throw e;
            } catch (Exception e) {
                // Its message may quote a value that a later step hides.
                String where = Stream.of(e.getStackTrace())
                        .filter(frame ->
                                frame.getClassName().startsWith(code.getClass().getName()))
                        .findFirst()
                        .map(frame -> " at " + frame)
                        .orElse("");
                throw new ValueException("it threw " + e.getClass().getName() + where);
            }
            if (outcome == Outcome.PASS) {
                row.pass(pass);
            } else {
                row.flaw(pass, outcome, reason, Map.of());
            }
        }

        @Override
        public @Nullable Object get(String column) {
            return row.slots[listed(readable, column, "reads")];
        }

        @Override
        public void set(String column, @Nullable Object value) {
            Target target = listed(targets, column, "sets");
            row.slots[target.slot] = value == null || value instanceof Special
                    ? value
                    : Expression.checked(value instanceof Integer small ? Long.valueOf(small) : value, target.type);
        }

        @Override
        public void warn(String why) {
            if (outcome != Outcome.FAIL) {
                outcome = Outcome.WARN;
                reason = why;
            }
        }

        @Override
        public void fail(String why) {
            outcome = Outcome.FAIL;
            reason = why;
        }

        private static <T> T listed(Map<String, T> columns, String column, String list) {
            T found = columns.get(column);
            if (found == null) {
                throw new HeadwaterException("Cannot run a java step: it " + list + " the column " + column
                        + ". List that under " + list + " in the pipeline file.");
            }
            return found;
        }
    }
}
