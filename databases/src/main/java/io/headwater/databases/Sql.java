package io.headwater.databases;

import io.headwater.schematypes.TableName;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Small statements over JDBC. */
public final class Sql {
    /** Reads the current row of a result. */
    public interface Reader<T> {
        T read(ResultSet row) throws SQLException;
    }

    /** A table's primary key; with no columns if it has none. */
    public record PrimaryKey(String name, List<String> columns) {}

    private Sql() {}

    /** Runs a statement as it stands: a question mark or a brace in it is only text. */
    public static void execute(Connection connection, String sql) throws SQLException {
        try (Statement statement = connection.createStatement()) {
            statement.setEscapeProcessing(false);
            statement.execute(sql);
        }
    }

    /** Returns how many rows it changed. */
    public static long update(Connection connection, String sql, @Nullable Object... parameters) throws SQLException {
        try (PreparedStatement statement = prepare(connection, sql, parameters)) {
            return statement.executeLargeUpdate();
        }
    }

    public static <T> List<T> list(Connection connection, String sql, Reader<T> reader, @Nullable Object... parameters)
            throws SQLException {
        try (PreparedStatement statement = prepare(connection, sql, parameters);
                ResultSet result = statement.executeQuery()) {
            List<T> rows = new ArrayList<>();
            while (result.next()) {
                rows.add(reader.read(result));
            }
            return rows;
        }
    }

    /** The first value of a query that gives one row. */
    public static String text(Connection connection, String sql, @Nullable Object... parameters) throws SQLException {
        return list(connection, sql, row -> row.getString(1), parameters).get(0);
    }

    /** Whether a query gives any row. */
    public static boolean any(Connection connection, String sql, @Nullable Object... parameters) throws SQLException {
        String first =
                connection.isWrapperFor(org.mariadb.jdbc.Connection.class) ? " LIMIT 1" : " FETCH FIRST 1 ROWS ONLY";
        return !list(connection, sql + first, row -> true, parameters).isEmpty();
    }

    /** Whether each column of a table, whose name is quoted, allows NULL. */
    public static Map<String, Boolean> nullability(Connection connection, String table) throws SQLException {
        try (Statement statement = connection.createStatement();
                ResultSet none = statement.executeQuery("SELECT * FROM " + table + " WHERE 1 = 0")) {
            ResultSetMetaData columns = none.getMetaData();
            Map<String, Boolean> nullable = new TreeMap<>();
            for (int i = 1; i <= columns.getColumnCount(); i++) {
                nullable.put(columns.getColumnName(i), columns.isNullable(i) != ResultSetMetaData.columnNoNulls);
            }
            return nullable;
        }
    }

    public static PrimaryKey primaryKey(Connection connection, TableName table) throws SQLException {
        try (ResultSet result = connection.getMetaData().getPrimaryKeys(null, table.schema(), table.table())) {
            String name = "";
            Map<Integer, String> columns = new TreeMap<>();
            while (result.next()) {
                name = result.getString("PK_NAME");
                columns.put(result.getInt("KEY_SEQ"), result.getString("COLUMN_NAME"));
            }
            return new PrimaryKey(name, List.copyOf(columns.values()));
        }
    }

    private static PreparedStatement prepare(Connection connection, String sql, @Nullable Object[] parameters)
            throws SQLException {
        PreparedStatement statement = connection.prepareStatement(sql);
        for (int i = 0; i < parameters.length; i++) {
            statement.setObject(i + 1, parameters[i]);
        }
        return statement;
    }
}
