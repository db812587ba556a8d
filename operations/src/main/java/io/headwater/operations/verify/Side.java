package io.headwater.operations.verify;

import io.headwater.databases.Database;
import io.headwater.databases.Dialect;
import io.headwater.databases.KeyConditions;
import io.headwater.databases.Rows;
import io.headwater.loaders.Conversion;
import io.headwater.schematypes.Column;
import io.headwater.schematypes.ColumnType;
import io.headwater.schematypes.Special;
import io.headwater.schematypes.Values;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.DateTimeException;
import java.util.List;
import java.util.StringJoiner;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The source or the target of a comparison.
 *
 * @param from stands for its rows in a FROM clause
 * @param share the condition that picks them from a table that holds others too; else empty
 * @param columns those that are read
 * @param key in the order of the topic's key
 */
record Side(Database database, String from, String share, List<Column> columns, List<Column> key, Reading reading) {
    /** Makes a row that was read into one that is compared, or into null if it does not count. */
    interface Reading {
        @Nullable
        Object @Nullable [] of(@Nullable Object[] row);
    }

    void scan(Consumer<@Nullable Object[]> reader) throws SQLException {
        try (Connection connection = database.connect()) {
            read(connection, "", reader);
        }
    }

    /** Reads the rows with these keys, and any others that the database takes for equal. */
    void fetch(List<Key> keys, Consumer<@Nullable Object[]> reader) throws SQLException {
        KeyConditions conditions = new KeyConditions(database.dialect(), key);
        for (Key wanted : keys) {
            try {
                conditions.add(typed(wanted));
            } catch (IllegalArgumentException | DateTimeException unfit) {
                // The other side's column has another type, and this one cannot hold such a key.
            }
        }
        try (Connection connection = database.connect()) {
            for (String where : conditions.all()) {
                read(connection, where, reader);
            }
        }
    }

    /** Throws if a value is not of its column's type, or beyond its range. */
    private @Nullable Object[] typed(Key wanted) {
        @Nullable Object[] values = wanted.values().clone();
        for (int i = 0; i < values.length; i++) {
            Object value = values[i];
            ColumnType type = key.get(i).type();
            if (value != null && !(value instanceof Special)) {
                Object typed = type.valueClass().isInstance(value) ? value : Values.parse(type, Values.text(value));
                values[i] = new Conversion(ColumnType.TEXT, type, true, () -> {}).apply(typed);
            }
        }
        return values;
    }

    private void read(Connection connection, String where, Consumer<@Nullable Object[]> reader) throws SQLException {
        Dialect dialect = database.dialect();
        StringJoiner clause = new StringJoiner(" AND ", " WHERE ", "").setEmptyValue("");
        Stream.of(share, where).filter(part -> !part.isEmpty()).forEach(clause::add);
        try (Rows rows =
                dialect.query(connection, columns, "SELECT " + dialect.names(columns) + " FROM " + from + clause)) {
            for (@Nullable Object[] row = rows.next(); row != null; row = rows.next()) {
                @Nullable Object[] compared = reading.of(row);
                if (compared != null) {
                    reader.accept(compared);
                }
            }
        }
    }
}
