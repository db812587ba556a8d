package io.headwater.schematypes;

import io.headwater.schematypes.ColumnType.Array;
import io.headwater.schematypes.ColumnType.Binary;
import io.headwater.schematypes.ColumnType.Bits;
import io.headwater.schematypes.ColumnType.Choice;
import io.headwater.schematypes.ColumnType.Decimal;
import io.headwater.schematypes.ColumnType.Elapsed;
import io.headwater.schematypes.ColumnType.Float32;
import io.headwater.schematypes.ColumnType.Float64;
import io.headwater.schematypes.ColumnType.Int;
import io.headwater.schematypes.ColumnType.Moment;
import io.headwater.schematypes.ColumnType.Numeric;
import io.headwater.schematypes.ColumnType.Text;
import io.headwater.schematypes.ColumnType.Time;
import io.headwater.schematypes.ColumnType.Timestamp;
import io.headwater.schematypes.ColumnType.ZonedTime;
import io.headwater.schematypes.ColumnType.ZonedTimestamp;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;

/** How one schema of a table becomes another. Columns are matched by id, never by likeness. */
public final class Evolution {
    private Evolution() {}

    /** Whether every value of one type is also a value of the other. Every type widens to itself. */
    public static boolean widens(ColumnType from, ColumnType to) {
        if (from.equals(to)) {
            return true;
        } else if (from instanceof Int a) {
            return to instanceof Int b
                    ? b.min() <= a.min() && a.max() <= b.max()
                    : widens(new Decimal(a.digits(), 0), to);
        } else if (from instanceof Decimal a) {
            return to instanceof Numeric
                    || (to instanceof Decimal b
                            && b.scale() >= a.scale()
                            && b.precision() - b.scale() >= a.precision() - a.scale());
        } else if (from instanceof Text a && to instanceof Text b) {
            return (b.national() || !a.national()) && holds(a.length(), a.fixed(), b.length(), b.fixed());
        } else if (from instanceof Binary a && to instanceof Binary b) {
            return holds(a.length(), a.fixed(), b.length(), b.fixed());
        } else if (from instanceof Bits a && to instanceof Bits b) {
            return holds(a.length(), a.fixed(), b.length(), b.fixed());
        } else if (from instanceof Choice a && to instanceof Choice b) {
            // A set spells its members in the order of its labels.
            return a.many() == b.many()
                    && b.labels().stream()
                            .filter(Set.copyOf(a.labels())::contains)
                            .toList()
                            .equals(a.labels());
        } else if (from instanceof Array a && to instanceof Array b) {
            // Only where each element keeps its spelling.
            return a.element().getClass() == b.element().getClass()
                    && !(a.element() instanceof Decimal)
                    && widens(a.element(), b.element());
        }
        return (from instanceof Float32 && to instanceof Float64)
                || (from instanceof Time a && to instanceof Time b && b.digits() >= a.digits())
                || (from instanceof Timestamp c && to instanceof Timestamp d && d.digits() >= c.digits())
                || (from instanceof Moment e && to instanceof Moment f && f.digits() >= e.digits())
                || (from instanceof ZonedTime g && to instanceof ZonedTime h && h.digits() >= g.digits())
                || (from instanceof ZonedTimestamp i && to instanceof ZonedTimestamp j && j.digits() >= i.digits())
                || (from instanceof Elapsed k && to instanceof Elapsed l && l.digits() >= k.digits());
    }

    /**
     * The steps from one schema to the other, in an order in which each can run. A column that is new and may not be
     * NULL takes two steps.
     */
    public static List<Step> plan(TableSchema from, TableSchema to) {
        List<Step> steps = new ArrayList<>();
        boolean newKey = !from.key().equals(to.key());
        if (newKey && !from.key().isEmpty()) {
            steps.add(new Step.DropKey());
        }
        from.columns().stream()
                .filter(column -> to.withId(column.id()) == null)
                .forEach(column -> steps.add(new Step.Drop(column)));
        steps.addAll(renames(from, to));
        for (Column column : to.columns()) {
            Column old = from.withId(column.id());
            if (old == null) {
                steps.add(new Step.Add(column.withNullable(true)));
            } else if (!old.type().equals(column.type()) || !Objects.equals(old.nativeType(), column.nativeType())) {
                Column before = old.withName(column.name());
                Column after = column.withNullable(old.nullable());
                steps.add(
                        widens(old.type(), column.type())
                                ? new Step.Widen(before, after)
                                : new Step.Retype(before, after));
            }
            if (column.nullable() != (old == null || old.nullable())) {
                steps.add(new Step.SetNullable(column));
            }
        }
        if (newKey && !to.key().isEmpty()) {
            steps.add(new Step.SetKey(to.keyColumns()));
        }
        return steps;
    }

    /**
     * The schema that {@code table} needs to take rows of another schema as well, losing nothing: columns are added,
     * renamed, widened and made nullable, but never dropped or narrowed.
     *
     * @throws HeadwaterException naming each column for which there is no such type
     */
    public static TableSchema union(TableSchema table, TableSchema rows) {
        List<String> problems = new ArrayList<>();
        if (!table.key().equals(rows.key())) {
            problems.add("the key changed from " + table.keyColumns() + " to " + rows.keyColumns());
        }
        List<Column> columns = new ArrayList<>();
        for (Column old : table.columns()) {
            Column column = rows.withId(old.id());
            if (column == null) {
                columns.add(old.withNullable(true));
                if (rows.indexOfName(old.name()) >= 0) {
                    problems.add("another column took the name " + old.name());
                }
            } else if (widens(old.type(), column.type())) {
                columns.add(column.withNullable(old.nullable() || column.nullable()));
            } else if (widens(column.type(), old.type())) {
                columns.add(old.withName(column.name()).withNullable(old.nullable() || column.nullable()));
            } else {
                problems.add("column " + column.name() + " changed from " + old.type() + " to " + column.type());
            }
        }
        if (!problems.isEmpty()) {
            throw new HeadwaterException("Cannot fit the new rows of " + rows.name() + " beside the old ones: "
                    + String.join("; ", problems) + ".");
        }
        rows.columns().stream()
                .filter(column -> table.withId(column.id()) == null)
                .forEach(column -> columns.add(column.withNullable(true)));
        return table.withColumns(columns);
    }

    /** Padding is part of a fixed-width value, so such a type holds only values of its own width. */
    private static boolean holds(int length, boolean fixed, int widerLength, boolean widerFixed) {
        if (fixed || widerFixed) {
            return fixed == widerFixed && length == widerLength;
        }
        return widerLength == ColumnType.UNBOUNDED || (length != ColumnType.UNBOUNDED && widerLength >= length);
    }

    /** A column whose new name is still in use steps aside first, so that columns can swap names. */
    private static List<Step> renames(TableSchema from, TableSchema to) {
        List<Column> kept = from.columns().stream()
                .filter(column -> to.withId(column.id()) != null)
                .toList();
        Set<String> inUse = kept.stream().map(Column::name).collect(Collectors.toSet());
        List<Step> first = new ArrayList<>();
        List<Step> last = new ArrayList<>();
        for (Column column : kept) {
            String name = Objects.requireNonNull(to.withId(column.id())).name();
            if (name.equals(column.name())) {
                continue;
            }
            if (inUse.contains(name)) {
                String aside = "__renaming_" + last.size();
                first.add(new Step.Rename(column, aside));
                last.add(new Step.Rename(column.withName(aside), name));
            } else {
                first.add(new Step.Rename(column, name));
            }
        }
        first.addAll(last);
        return first;
    }
}
