package io.headwater.databases;

import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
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
