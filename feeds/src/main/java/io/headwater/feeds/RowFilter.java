package io.headwater.feeds;

import io.headwater.runtime.Glob;
import io.headwater.runtime.Spelling;
import io.headwater.schematypes.Change;
import io.headwater.schematypes.ChangeType;
import io.headwater.schematypes.Column;
import io.headwater.schematypes.ColumnType;
import io.headwater.schematypes.HeadwaterException;
import io.headwater.schematypes.Special;
import io.headwater.schematypes.TableSchema;
import io.headwater.schematypes.Values;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A feed's {@code where}, for one schema of a table. */
final class RowFilter {
    /** What becomes of a change. */
    enum Verdict {
        SEND,
        SKIP,
        /** The client may hold the row, which no longer belongs to the feed. */
        DELETE
    }

    private record Condition(int index, boolean key, boolean padded, Set<String> values) {
        boolean holds(@Nullable Object[] row) {
            Object value = row[index];
            return value != null && values.contains(canonical(value, padded));
        }
    }

    private final List<Condition> conditions = new ArrayList<>();

    /** Refuses a table that lacks a column, since sending all its rows and sending none would both be guesses. */
    RowFilter(Feed feed, TableSchema table) {
        String refusal = "Cannot filter " + table.name() + " for the feed " + feed.name() + ": ";
        List<String> names = table.columns().stream().map(Column::name).toList();
        feed.where().forEach((typed, values) -> {
            List<String> found = new Glob(typed).select(names);
            if (found.size() != 1) {
                throw new HeadwaterException(refusal + "it has no column " + typed
                        + ". Change the feed's where, or leave the table out with tables."
                        + Spelling.didYouMean(typed, names));
            }
            int index = table.indexOfName(found.get(0));
            Column column = table.columns().get(index);
            boolean padded = column.type() instanceof ColumnType.Text text && text.fixed();
            Set<String> accepted = new HashSet<>();
            for (String value : values) {
                accepted.add(canonical(parse(column, value, refusal), padded));
            }
            conditions.add(new Condition(index, table.isKey(column), padded, accepted));
        });
    }

    List<String> columns(TableSchema table) {
        return conditions.stream()
                .map(condition -> table.columns().get(condition.index).name())
                .toList();
    }

    Verdict judge(Change change) {
        if (change.type().hasRow() && conditions.stream().allMatch(condition -> condition.holds(change.row()))) {
            return Verdict.SEND;
        }
        if (change.type() == ChangeType.INSERT || conditions.stream().anyMatch(test -> neverHeld(test, change))) {
            return Verdict.SKIP;
        }
        if (change.type() == ChangeType.DELETE) {
            return Verdict.SEND;
        }
        return change.schema().key().isEmpty() ? Verdict.SKIP : Verdict.DELETE;
    }

    private static boolean neverHeld(Condition condition, Change change) {
        @Nullable Object[] old = condition.key ? change.row() : change.before();
        return old != null && !Special.UNAVAILABLE.equals(old[condition.index]) && !condition.holds(old);
    }

    private static Object parse(Column column, String text, String refusal) {
        Object value = Values.parseOrSpecial(column.type(), text);
        boolean fits = value instanceof Boolean
                ? text.equalsIgnoreCase(value.toString())
                : !(value instanceof Special) || text.matches("NaN|-?infinity|24:00:00|0000-00-00.*");
        if (!fits) {
            throw new HeadwaterException(refusal + text + " is no value of " + column.name() + ", which is "
                    + column.typeText() + ". Spell it in the feed's where as the feed would send it.");
        }
        return value;
    }

    private static String canonical(Object value, boolean padded) {
        if (value instanceof BigDecimal decimal) {
            return decimal.stripTrailingZeros().toString();
        }
        return padded ? Values.text(value).stripTrailing() : Values.text(value);
    }
}
