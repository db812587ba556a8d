package io.headwater.producers.postgres;

import io.headwater.databases.Dialect;
import io.headwater.databases.Rows;
import io.headwater.databases.postgres.Literals;
import io.headwater.producers.Moment;
import io.headwater.producers.TableOutput;
import io.headwater.schematypes.ChangeType;
import io.headwater.schematypes.Column;
import io.headwater.schematypes.TableSchema;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Reads a snapshot in ranges of its key, each by one binary COPY that takes about half a second, since the log waits
 * meanwhile. Only the database orders keys.
 */
final class Chunks {
    private static final long AIM = Duration.ofMillis(500).toNanos();
    private static final long FEWEST_ROWS = 100;
    private static final long MOST_GROWTH = 10;

    private final Dialect dialect;
    private final LogReader log;

    Chunks(Dialect dialect, LogReader log) {
        this.dialect = dialect;
        this.log = log;
    }

    /** The table in a FROM clause. The log does not give rows of inheriting tables as this one's, so neither does this. */
    static String from(Dialect dialect, CapturedTable table) {
        return (table.storage().partitioned() ? "" : "ONLY ") + dialect.quote(table.name());
    }

    /** Sends the next chunk from a view that stands where the log does, and the end mark after the last. */
    void sendNext(Connection connection, CapturedTable table, CapturedTable.Snapshot snapshot) throws SQLException {
        TableOutput output = table.output();
        Moment moment = log.now();
        long limit = table.chunkRows();
        long began = System.nanoTime();
        long count = 0;
        @Nullable Object[] last = null;
        try (Rows rows = dialect.query(connection, output.schema().columns(), select(table, snapshot.after(), limit))) {
            for (@Nullable Object[] row = rows.next(); row != null; row = rows.next()) {
                output.row(ChangeType.READ, row, moment);
                last = row;
                if (++count % 16 == 0 && log.mustCommit()) {
                    table.snapshotReached(key(output.schema(), row), snapshot.rows() + count);
                    log.commit();
                }
            }
        }
        if (count < limit || last == null) {
            table.endSnapshot(snapshot.rows() + count, moment);
        } else {
            table.snapshotReached(key(output.schema(), last), snapshot.rows() + count);
            double fitting = (double) limit * AIM / Math.max(1, System.nanoTime() - began);
            table.chunkRows(Math.max(FEWEST_ROWS, Math.min(limit * MOST_GROWTH, (long) fitting)));
        }
    }

    private String select(CapturedTable table, List<String> after, long limit) {
        TableSchema schema = table.output().schema();
        List<Column> key = schema.keyColumns();
        String where = after.isEmpty()
                ? ""
                : IntStream.range(0, key.size())
                        .mapToObj(i -> Literals.typed(key.get(i), after.get(i)))
                        .collect(Collectors.joining(", ", " WHERE (" + dialect.names(key) + ") > (", ")"));
        return "SELECT " + dialect.names(schema.columns()) + " FROM " + from(dialect, table) + where + " ORDER BY "
                + dialect.names(key) + " LIMIT " + limit;
    }

    private static List<String> key(TableSchema schema, @Nullable Object[] row) {
        return IntStream.of(schema.keyIndexes())
                .mapToObj(i -> Literals.text(schema.columns().get(i), Objects.requireNonNull(row[i])))
                .toList();
    }
}
