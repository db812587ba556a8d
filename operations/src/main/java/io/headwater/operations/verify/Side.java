package io.headwater.operations.verify;

import io.headwater.databases.Database;
import io.headwater.databases.Dialect;
import io.headwater.databases.Rows;
import io.headwater.schematypes.Column;
import io.headwater.schematypes.Special;
import io.headwater.schematypes.Values;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.DateTimeException;
import java.util.ArrayList;
import java.util.List;
import java.util.StringJoiner;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The source or the target of a comparison.
 *
 * @param from stands for its rows in a FROM clause
 * @param columns those that are read
 * @param key in the order of the topic's key
 */
record Side(Database database, String from, List<Column> columns, List<Column> key, Reading reading) {
    private static final int KEYS_A_QUERY = 200;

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
        try (Connection connection = database.connect()) {
            for (int from = 0; from < keys.size(); from += KEYS_A_QUERY) {
                StringJoiner where = new StringJoiner(" OR ", " WHERE ", "").setEmptyValue(" WHERE 1 = 0");
                for (Key wanted : keys.subList(from, Math.min(keys.size(), from + KEYS_A_QUERY))) {
                    try {
                        where.add(condition(wanted));
                    } catch (IllegalArgumentException | DateTimeException unfit) {
                        // The other side's column has another type, and this one cannot hold such a key.
                    }
                }
                read(connection, where.toString(), reader);
            }
        }
    }

    private String condition(Key wanted) {
        Dialect dialect = database.dialect();
        List<String> parts = new ArrayList<>();
        for (int i = 0; i < key.size(); i++) {
            Column column = key.get(i);
            Object value = wanted.value(i);
            if (value != null
                    && !(value instanceof Special)
                    && !column.type().valueClass().isInstance(value)) {
                value = Values.parse(column.type(), Values.text(value));
            }
            parts.add(dialect.quote(column.name())
                    + (value == null ? " IS NULL" : " = " + dialect.literal(column, value)));
        }
        return "(" + String.join(" AND ", parts) + ")";
    }

    private void read(Connection connection, String where, Consumer<@Nullable Object[]> reader) throws SQLException {
        Dialect dialect = database.dialect();
        try (Rows rows =
                dialect.query(connection, columns, "SELECT " + dialect.names(columns) + " FROM " + from + where)) {
            for (@Nullable Object[] row = rows.next(); row != null; row = rows.next()) {
                @Nullable Object[] compared = reading.of(row);
                if (compared != null) {
                    reader.accept(compared);
                }
            }
        }
    }
}
