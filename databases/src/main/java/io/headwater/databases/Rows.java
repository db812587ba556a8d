package io.headwater.databases;

import java.sql.SQLException;
import org.jspecify.annotations.Nullable;

/** The result of a query, read one row at a time. Its connection does nothing else until it is closed. */
public interface Rows extends AutoCloseable {
    /** The next row, in an array of its own; null after the last. */
    @Nullable
    Object @Nullable [] next() throws SQLException;

    @Override
    void close() throws SQLException;
}
