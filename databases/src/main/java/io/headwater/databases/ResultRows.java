package io.headwater.databases;

import io.headwater.schematypes.Column;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** A query's rows from a JDBC result, fetched a few at a time. */
public final class ResultRows implements Rows {
    /** Reads one column of the current row. */
    public interface Getter {
        @Nullable
        Object get(ResultSet row, int column) throws SQLException;
    }

    private static final int FETCH_SIZE = 256;

    private final Statement statement;
    private final ResultSet result;
    private final Getter[] getters;

    public ResultRows(Connection connection, String select, List<Getter> getters) throws SQLException {
        this.getters = getters.toArray(Getter[]::new);
        this.statement = connection.createStatement();
        try {
            statement.setEscapeProcessing(false);
            statement.setFetchSize(FETCH_SIZE);
            this.result = statement.executeQuery(select);
        } catch (SQLException e) {
            statement.close();
            throw e;
        }
    }

    /**
     * The query with each column selected through an expression of its quoted name. One that begins by selecting just
     * these columns keeps its order; any other is read as a derived table.
     */
    public static String selecting(
            Dialect dialect, List<Column> columns, String select, BiFunction<Column, String, String> expression) {
        String names = dialect.names(columns);
        String plain = "SELECT " + names + " FROM ";
        String exact = columns.stream()
                .map(column -> expression.apply(column, dialect.quote(column.name())))
                .collect(Collectors.joining(", ", "SELECT ", " FROM "));
        if (exact.equals(plain)) {
            return select;
        }
        return select.startsWith(plain)
                ? exact + select.substring(plain.length())
                : "WITH headwater_rows (" + names + ") AS (" + select + ") " + exact + "headwater_rows";
    }

    /** Reads a column by way of its text. */
    public static Getter parsing(Function<String, Object> parser) {
        return (row, column) -> {
            String text = row.getString(column);
            return text == null ? null : parser.apply(text);
        };
    }

    @Override
    public @Nullable Object @Nullable [] next() throws SQLException {
        if (!result.next()) {
            return null;
        }
        @Nullable Object[] row = new Object[getters.length];
        for (int i = 0; i < row.length; i++) {
            row[i] = getters[i].get(result, i + 1);
        }
        return row;
    }

    @Override
    public void close() throws SQLException {
        statement.close();
    }
}
