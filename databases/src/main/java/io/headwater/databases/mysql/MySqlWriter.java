package io.headwater.databases.mysql;

import io.headwater.databases.Dialect;
import io.headwater.databases.Sql;
import io.headwater.databases.TableWriter;
import io.headwater.databases.UnfitValueException;
import io.headwater.schematypes.HeadwaterException;
import io.headwater.schematypes.TableSchema;
import java.nio.charset.StandardCharsets;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.sql.Statement;
import java.sql.Types;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Writes by statements of many rows, and inserts into MariaDB by its bulk protocol, which spares it the parsing.
 * LOAD DATA LOCAL is off by default in MySQL, and turns each
 * value that does not fit into a warning.
 */
final class MySqlWriter implements TableWriter {
    private static final int STATEMENT_CHARS = 256 << 10;
    private static final long BULK_BYTES = 4 << 20;

    /** With many more, the optimizer gives up on the index and scans the table. */
    private static final int KEYS_PER_DELETE = 500;

    private static final int DUPLICATE_ENTRY = 1062;
    private static final int OVERFLOW = 1690;

    /** Errors that are one row's fault, though their SQLSTATE does not say so: its size, a value, a check. */
    private static final Set<Integer> BAD_VALUES = Set.of(1118, 1265, 1366, 3819);

    private interface Phrase {
        void append(@Nullable Object[] row, StringBuilder sql);
    }

    private final Connection connection;
    private final TableSchema table;
    private final String target;
    private final String insert;
    private final String[] names;
    private final MySqlLiteral[] literals;
    private final int[] key;
    private final long maxPacket;
    private final boolean bulk;
    private @Nullable String overwrite;

    MySqlWriter(Dialect dialect, Connection connection, TableSchema table, boolean bulk) throws SQLException {
        this.bulk = bulk;
        this.connection = connection;
        this.table = table;
        this.target = dialect.quote(table.name());
        this.insert = "INSERT INTO " + target + " (" + dialect.names(table.columns()) + ") VALUES ";
        this.names = table.columns().stream()
                .map(column -> dialect.quote(column.name()))
                .toArray(String[]::new);
        this.literals = table.columns().stream().map(MySqlLiteral::new).toArray(MySqlLiteral[]::new);
        this.key = table.keyIndexes();
        this.maxPacket = Long.parseLong(Sql.text(connection, "SELECT @@max_allowed_packet"));
    }

    @Override
    public void insert(List<@Nullable Object[]> rows) throws SQLException {
        write(insert, this::values, ",", "", Integer.MAX_VALUE, bulk ? insertInBulk(rows) : rows);
    }

    @Override
    public void upsert(List<@Nullable Object[]> rows) throws SQLException {
        overwrite = overwrite == null ? overwrite() : overwrite;
        try {
            write(insert, this::values, ",", overwrite, Integer.MAX_VALUE, rows);
        } catch (SQLException e) {
            throw e.getErrorCode() == OVERFLOW
                    ? new SQLException("A row with another key has the same value in a unique index.", "23505")
                    : e;
        }
    }

    @Override
    public void update(List<@Nullable Object[]> rows) throws SQLException {
        int[] all = IntStream.range(0, names.length).toArray();
        Phrase assignments = (row, sql) -> {
            equalities(all, ",", row, sql);
            equalities(key, " AND ", row, sql.append(" WHERE "));
        };
        write("UPDATE " + target + " SET ", assignments, "", "", 1, rows);
    }

    @Override
    public void delete(List<@Nullable Object[]> rows) throws SQLException {
        String delete = "DELETE FROM " + target + " WHERE ";
        if (key.length == 1) {
            write(
                    delete + names[key[0]] + " IN (",
                    (row, sql) -> value(row, key[0], sql),
                    ",",
                    ")",
                    KEYS_PER_DELETE,
                    rows);
        } else {
            write(delete, (row, sql) -> equalities(key, " AND ", row, sql), " OR ", "", KEYS_PER_DELETE, rows);
        }
    }

    @Override
    public void close() {}

    /** Returns the rows that it left out, since they would crowd a packet. */
    private List<@Nullable Object[]> insertInBulk(List<@Nullable Object[]> rows) throws SQLException {
        List<@Nullable Object[]> large = new ArrayList<>();
        long room = Math.min(BULK_BYTES, maxPacket / 2);
        try (PreparedStatement statement =
                connection.prepareStatement(insert + "(?" + ",?".repeat(names.length - 1) + ")")) {
            long waiting = 0;
            for (@Nullable Object[] row : rows) {
                long bytes = bind(row, statement);
                if (bytes > room) {
                    large.add(row);
                    continue;
                }
                statement.addBatch();
                waiting += bytes;
                if (waiting > room / 2) {
                    statement.executeBatch();
                    waiting = 0;
                }
            }
            statement.executeBatch();
        } catch (SQLException e) {
            throw translated(e);
        }
        return large;
    }

    private long bind(@Nullable Object[] row, PreparedStatement statement) throws SQLException {
        long bytes = names.length;
        for (int i = 0; i < literals.length; i++) {
            Object value = row[i];
            try {
                if (value == null) {
                    statement.setNull(i + 1, Types.NULL);
                } else {
                    bytes += literals[i].bindExact(value, statement, i + 1);
                }
            } catch (IllegalArgumentException e) {
                throw unfit(row, i, e);
            }
        }
        return bytes;
    }

    private UnfitValueException unfit(@Nullable Object[] row, int column, IllegalArgumentException reason) {
        return new UnfitValueException(table, table.columns().get(column), row, String.valueOf(reason.getMessage()));
    }

    private void write(String head, Phrase phrase, String between, String tail, int most, List<@Nullable Object[]> rows)
            throws SQLException {
        StringBuilder sql = new StringBuilder(head);
        int count = 0;
        for (@Nullable Object[] row : rows) {
            int end = sql.length();
            phrase.append(row, count == 0 ? sql : sql.append(between));
            if (count > 0 && (count == most || sql.length() > STATEMENT_CHARS)) {
                execute(sql.substring(0, end) + tail);
                sql.delete(head.length(), end + between.length());
                count = 0;
            }
            count++;
            if (3L * sql.length() > maxPacket) {
                requireRoom(sql + tail, row);
            }
        }
        if (count > 0) {
            execute(sql.append(tail).toString());
        }
    }

    /** The server would only hang up. */
    private void requireRoom(String sql, @Nullable Object[] row) {
        int bytes = sql.getBytes(StandardCharsets.UTF_8).length;
        if (bytes >= maxPacket - 4) {
            throw new HeadwaterException("Cannot write the row of " + table.name() + " with the key "
                    + UnfitValueException.key(table, row) + ": it takes " + bytes
                    + " bytes. Raise the server's max_allowed_packet above that.");
        }
    }

    private void execute(String sql) throws SQLException {
        try (Statement statement = connection.createStatement()) {
            statement.setEscapeProcessing(false);
            statement.execute(sql);
        } catch (SQLException e) {
            throw translated(e);
        }
    }

    /**
     * The server overwrites the row that it meets in any unique index, and no expression can raise an error of its own.
     * So where that row may have another key, a first assignment overflows if it has. That is to the key, since on
     * MariaDB a text that is assigned its old value garbles its new one.
     */
    private String overwrite() throws SQLException {
        List<String> columns = IntStream.range(0, names.length)
                .filter(i -> key.length == names.length
                        || !table.isKey(table.columns().get(i)))
                .mapToObj(i -> names[i])
                .toList();
        String others = "SHOW INDEX FROM " + target + " WHERE Non_unique = 0 AND Key_name <> 'PRIMARY'";
        String sameKey = IntStream.of(key)
                .mapToObj(i -> names[i] + "<=>VALUES(" + names[i] + ")")
                .collect(Collectors.joining(" AND "));
        String first = names[key[0]];
        String guard = Sql.list(connection, others, row -> true).isEmpty()
                ? ""
                : first + "=IF(~0+(NOT(" + sameKey + "))," + first + "," + first + "),";
        return columns.stream()
                .map(name -> name + "=VALUES(" + name + ")")
                .collect(Collectors.joining(",", " ON DUPLICATE KEY UPDATE " + guard, ""));
    }

    private static SQLException translated(SQLException e) {
        String state = e.getErrorCode() == DUPLICATE_ENTRY ? "23505" : String.valueOf(e.getSQLState());
        if (!state.matches("01.*|2[23].*|HY000|42000")) {
            return e;
        }
        // The server quotes values in its messages, ahead of the column or key that they are for.
        String message = String.valueOf(e.getMessage())
                .replaceFirst("(?s)(?<!olumn |ield |for key )'.*'(?= for (column|key) | at line )", "(not shown)");
        return new SQLException(message, BAD_VALUES.contains(e.getErrorCode()) ? "22000" : state, e.getErrorCode());
    }

    private void values(@Nullable Object[] row, StringBuilder sql) {
        for (int i = 0; i < literals.length; i++) {
            value(row, i, sql.append(i == 0 ? '(' : ','));
        }
        sql.append(')');
    }

    private void equalities(int[] columns, String between, @Nullable Object[] row, StringBuilder sql) {
        for (int i = 0; i < columns.length; i++) {
            value(
                    row,
                    columns[i],
                    sql.append(i == 0 ? "" : between).append(names[columns[i]]).append('='));
        }
    }

    private void value(@Nullable Object[] row, int column, StringBuilder sql) {
        Object value = row[column];
        try {
            if (value == null) {
                sql.append("NULL");
            } else {
                literals[column].appendExact(value, sql);
            }
        } catch (IllegalArgumentException e) {
            throw unfit(row, column, e);
        }
    }
}
