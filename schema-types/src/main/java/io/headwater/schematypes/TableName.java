package io.headwater.schematypes;

import java.util.Comparator;

/**
 * A table's name, spelled exactly as its database has it.
 *
 * @param schema its schema, or on MySQL its database; empty if it has none
 */
public record TableName(String schema, String table) implements Comparable<TableName> {
    private static final Comparator<TableName> ORDER =
            Comparator.comparing(TableName::schema).thenComparing(TableName::table);

    @Override
    public int compareTo(TableName other) {
        return ORDER.compare(this, other);
    }

    @Override
    public String toString() {
        return schema.isEmpty() ? table : schema + "." + table;
    }
}
