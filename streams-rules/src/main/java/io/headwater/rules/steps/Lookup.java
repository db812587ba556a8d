package io.headwater.rules.steps;

import io.headwater.rules.sql.Expression;
import io.headwater.rules.sql.Frame;
import io.headwater.rules.sql.Term;
import io.headwater.schematypes.Audit.Outcome;
import io.headwater.schematypes.Audit.Verdict;
import io.headwater.schematypes.Change;
import io.headwater.schematypes.Column;
import io.headwater.schematypes.Special;
import io.headwater.schematypes.TableSchema;
import io.headwater.schematypes.Values;
import io.headwater.wire.Keys;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * {@code lookup}: takes columns from the row of another topic's table that has a given key.
 *
 * @param on the value of each of that table's key columns
 * @param columns for each column to set, the table's column
 * @param otherwise the outcome where there is no such row, and the columns are NULL. A NULL in the key always passes
 */
public record Lookup(
        String topic, String location, Map<ColumnName, Sql> on, Map<ColumnName, ColumnName> columns, Outcome otherwise)
        implements Rule {
    private record Copy(Column column, int index, int slot) {}

    @Override
    public String title() {
        return "lookup " + topic + " by "
                + on.values().stream().map(Sql::toString).collect(Collectors.joining(", "));
    }

    @Override
    public void plan(Draft draft) {
        Table table = draft.tables.apply(topic);
        TableSchema schema = table.schema();
        List<String> names = schema.columns().stream().map(Column::name).toList();
        Draft.Reading reading = otherwise == Outcome.FAIL ? draft.deciding() : draft.computing();
        Function<Frame, @Nullable Object> key = key(schema, names, reading);
        List<Copy> copies = new ArrayList<>();
        columns.forEach((name, from) -> {
            int index = from.in(names);
            Column column = schema.columns().get(index);
            Draft.Reading copied = draft.computing();
            copied.add(Map.of(new Source(topic, column.name()), false));
            copied.add(reading.sources);
            copies.add(new Copy(
                    column,
                    index,
                    draft.write(name, column.type(), copied.sources, column.name() + " from " + title())));
        });
        Verdict pass = draft.judges();
        draft.each(row -> {
            Object sought = key.apply(row.frame);
            Change found = sought instanceof String text ? table.find(text) : null;
            for (Copy copy : copies) {
                row.slots[copy.slot] =
                        found != null ? value(found, schema, copy) : sought instanceof Special ? sought : null;
            }
            if (found == null && sought instanceof String && otherwise != Outcome.PASS) {
                row.flaw(pass, otherwise, topic + " has no such row", Map.of());
            } else {
                row.pass(pass);
            }
        });
    }

    /** Gives the key's text, or else NULL or the unavailable value that stands in it. */
    private Function<Frame, @Nullable Object> key(TableSchema schema, List<String> names, Draft.Reading reading) {
        Map<Integer, Term> parts = new LinkedHashMap<>();
        on.forEach((name, sql) -> {
            int index = name.in(names);
            reading.add(Map.of(new Source(topic, names.get(index)), false));
            parts.put(
                    index,
                    sql.compile(expression ->
                            expression.key(reading, schema.columns().get(index).type())));
        });
        if (!parts.keySet().equals(IntStream.of(schema.keyIndexes()).boxed().collect(Collectors.toSet()))) {
            throw new RuleException(
                    location,
                    schema.key().isEmpty()
                            ? topic + " has no key to look for. Give its table one with key: under its producer."
                            : "on must name exactly the key of " + topic + ": "
                                    + schema.keyColumns().stream()
                                            .map(Column::name)
                                            .collect(Collectors.joining(", ")) + ".");
        }
        Keys keys = new Keys(schema);
        return frame -> {
            @Nullable Object[] row = new Object[names.size()];
            for (Map.Entry<Integer, Term> part : parts.entrySet()) {
                Object value = part.getValue().evaluate(frame);
                if (value == null || Special.UNAVAILABLE.equals(value)) {
                    return value;
                }
                row[part.getKey()] = value;
            }
            return keys.text(row);
        };
    }

    @SuppressWarnings("ReferenceEquality") // One schema id has one instance.
    private @Nullable Object value(Change found, TableSchema newest, Copy copy) {
        if (found.schema() == newest) {
            return found.row()[copy.index];
        }
        int index = found.schema().indexOfId(copy.column.id());
        Object value = index < 0 ? null : found.row()[index];
        return value == null || value instanceof Special
                ? value
                : Expression.checked(Values.widen(value, copy.column.type()), copy.column.type());
    }
}
