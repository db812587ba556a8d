package io.headwater.databases;

import io.headwater.schematypes.Column;
import io.headwater.schematypes.TableName;
import io.headwater.schematypes.TableSchema;
import io.headwater.schematypes.Values;
import io.headwater.testing.TestDatabase;
import java.math.BigDecimal;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One database, used through its dialect as a producer or a loader would. */
record Site(TestDatabase sql, Dialect dialect, Connection connection) implements AutoCloseable {
    static Site of(TestDatabase sql) throws SQLException {
        Database database = new Database("test", sql.url(), sql.user(), "");
        return new Site(sql, database.dialect(), database.connect());
    }

    TableSchema describe(String table) throws SQLException {
        return dialect.describe(connection, new TableName(connection.getSchema(), table));
    }

    TableSchema create(TableSchema source) throws SQLException {
        boolean same = dialect.engine().equals(source.engine());
        List<Column> columns = source.columns().stream()
                .map(column -> same ? column : column.withType(column.type(), dialect.nativeType(column.type())))
                .toList();
        TableName name = new TableName(connection.getSchema(), source.name().table());
        TableSchema table = dialect.fit(new TableSchema(name, dialect.engine(), columns, source.key()));
        Sql.execute(connection, dialect.createTable(table));
        return table;
    }

    void insert(TableSchema table, List<@Nullable Object[]> rows) throws SQLException {
        connection.setAutoCommit(false);
        try (TableWriter writer = dialect.writer(connection, table)) {
            writer.insert(rows);
        } finally {
            connection.setAutoCommit(true);
        }
    }

    List<@Nullable Object[]> read(TableSchema table, String where) throws SQLException {
        String select = "SELECT " + dialect.names(table.columns()) + " FROM " + dialect.quote(table.name()) + where
                + " ORDER BY " + dialect.names(table.keyColumns());
        List<@Nullable Object[]> all = new ArrayList<>();
        try (Rows rows = dialect.query(connection, table.columns(), select)) {
            for (@Nullable Object[] row = rows.next(); row != null; row = rows.next()) {
                all.add(row);
            }
        }
        return all;
    }

    /** Each value with its class, and decimals without trailing zeros. */
    static List<String> texts(List<@Nullable Object[]> rows) {
        return rows.stream()
                .flatMap(Arrays::stream)
                .map(value -> value instanceof BigDecimal decimal ? decimal.stripTrailingZeros() : value)
                .map(value -> value == null ? "NULL" : value.getClass().getSimpleName() + " " + Values.text(value))
                .toList();
    }

    @Override
    public void close() throws SQLException {
        connection.close();
    }
}
