package io.headwater.schematypes;

import org.jspecify.annotations.Nullable;

/**
 * One column of a table.
 *
 * @param id stays the same when the column is renamed, and differs when it is dropped and added again
 * @param nativeType the type as the table's engine spells it, so that the same engine gets the same type back
 * @param sqlDefault the default as the table's engine spells it; it describes, and is never applied to a row
 */
public record Column(
        String id,
        String name,
        ColumnType type,
        boolean nullable,
        @Nullable String nativeType,
        @Nullable String sqlDefault,
        @Nullable String comment) {

    /** A nullable column whose id is its name. */
    public static Column of(String name, ColumnType type) {
        return new Column(name, name, type, true, null, null, null);
    }

    public Column withId(String newId) {
        return new Column(newId, name, type, nullable, nativeType, sqlDefault, comment);
    }

    public Column withName(String newName) {
        return new Column(id, newName, type, nullable, nativeType, sqlDefault, comment);
    }

    public Column withType(ColumnType newType, @Nullable String newNativeType) {
        return new Column(id, name, newType, nullable, newNativeType, sqlDefault, comment);
    }

    public Column withNullable(boolean newNullable) {
        return new Column(id, name, type, newNullable, nativeType, sqlDefault, comment);
    }

    /** The type as its database spells it, or else in canonical form. */
    public String typeText() {
        return nativeType != null ? nativeType : type.toString();
    }

    @Override
    public String toString() {
        return name + " " + typeText() + (nullable ? "" : " NOT NULL");
    }
}
