package io.headwater.databases.h2;

import io.headwater.databases.Dialect;
import io.headwater.databases.TableWriter;
import io.headwater.databases.UnfitValueException;
import io.headwater.schematypes.Special;
import io.headwater.schematypes.TableSchema;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.Collections;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Writes by JDBC batches, which is all that a database in the same process needs. */
final class H2Writer implements TableWriter {
    private final Dialect dialect;
    private final Connection connection;
    private final TableSchema table;
    private final String target;
    private final int[] all;
    private final int[] key;
    private final String values;

    H2Writer(Dialect dialect, Connection connection, TableSchema table) {
        this.dialect = dialect;
        this.connection = connection;
        this.table = table;
        this.target = dialect.quote(table.name());
        this.all = IntStream.range(0, table.columns().size()).toArray();
        this.key = table.keyIndexes();
        this.values = " VALUES (" + String.join(", ", Collections.nCopies(all.length, "?")) + ")";
    }

    @Override
    public void insert(List<@Nullable Object[]> rows) throws SQLException {
        batch("INSERT INTO " + target + " (" + dialect.names(table.columns()) + ")" + values, all, rows);
    }

    @Override
    public void upsert(List<@Nullable Object[]> rows) throws SQLException {
        String columns = " (" + dialect.names(table.columns()) + ") KEY (" + dialect.names(table.keyColumns()) + ")";
        batch("MERGE INTO " + target + columns + values, all, rows);
    }

    @Override
    public void update(List<@Nullable Object[]> rows) throws SQLException {
        batch(
                "UPDATE " + target + " SET " + equalities(all, ", ") + " WHERE " + equalities(key, " AND "),
                IntStream.concat(IntStream.of(all), IntStream.of(key)).toArray(),
                rows);
    }

    @Override
    public void delete(List<@Nullable Object[]> rows) throws SQLException {
        batch("DELETE FROM " + target + " WHERE " + equalities(key, " AND "), key, rows);
    }

    @Override
    public void close() {}

    private String equalities(int[] columns, String between) {
        return IntStream.of(columns)
                .mapToObj(column -> dialect.quote(table.columns().get(column).name()) + " = ?")
                .collect(Collectors.joining(between));
    }

    private void batch(String sql, int[] columns, List<@Nullable Object[]> rows) throws SQLException {
        try (PreparedStatement statement = connection.prepareStatement(sql)) {
            for (@Nullable Object[] row : rows) {
                for (int i = 0; i < columns.length; i++) {
                    Object value = row[columns[i]];
                    if (value instanceof Special) {
                        throw new UnfitValueException(
                                table, table.columns().get(columns[i]), row, "H2 has no such value");
                    }
                    statement.setObject(i + 1, value);
                }
                statement.addBatch();
            }
            statement.executeBatch();
        } catch (SQLException e) {
            // H2 quotes the values in its messages.
            throw new SQLException(
                    "H2 refused a row of " + table.name() + " with its error " + e.getErrorCode(), e.getSQLState());
        }
    }
}
