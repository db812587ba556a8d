package io.headwater.schematypes;

import org.jspecify.annotations.Nullable;

/**
 * One change of one table, or a mark. The arrays are shared, not copied: nobody writes to them once they are here.
 *
 * @param row one value for each column of the schema
 * @param before the old row of an update or delete, where the source logs it
 */
public record Change(
        ChangeType type,
        TableSchema schema,
        @Nullable Object[] row,
        @Nullable Object @Nullable [] before,
        Origin origin,
        @Nullable Audit audit) {

    /** Checks that the rows are as long as the schema. */
    public Change(
            ChangeType type,
            TableSchema schema,
            @Nullable Object[] row,
            @Nullable Object @Nullable [] before,
            Origin origin,
            @Nullable Audit audit) {
        int width = schema.columns().size();
        if (row.length != width || (before != null && before.length != width)) {
            throw new HeadwaterException("Cannot make a change of " + schema.name()
                    + ": give one value for each of its " + width + " columns");
        }
        // Not in compact form, since Java 17 leaves the annotations of such a constructor out of the class file.
        this.type = type;
        this.schema = schema;
        this.row = row;
        this.before = before;
        this.origin = origin;
        this.audit = audit;
    }

    /** A change of unknown origin. */
    public static Change of(ChangeType type, TableSchema schema, @Nullable Object... row) {
        return new Change(type, schema, row, null, Origin.UNKNOWN, null);
    }

    /** A record that carries no row. */
    public static Change mark(ChangeType type, TableSchema schema, Origin origin) {
        return new Change(type, schema, new Object[schema.columns().size()], null, origin, null);
    }
}
