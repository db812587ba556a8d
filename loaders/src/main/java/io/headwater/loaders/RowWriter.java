package io.headwater.loaders;

import io.headwater.databases.Dialect;
import io.headwater.databases.TableWriter;
import io.headwater.schematypes.ChangeType;
import io.headwater.schematypes.Special;
import io.headwater.schematypes.TableSchema;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Savepoint;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Applies changes to a mirror, each row by the cheapest way that is right for it. */
final class RowWriter implements Sink {
    private static final String DUPLICATE_KEY = "23505";
    private static final int LONGEST_PAUSE = 256;

    /** Below this, trying a plain insert first saves less than its savepoint costs. */
    private static final int FEW_ROWS = 50;

    private final Dialect dialect;
    private final Connection connection;
    private final TableSchema table;
    private final TableWriter writer;
    private final Projection projection;
    private final boolean readsAreNew;
    private final @Nullable SeenKeys seen;
    private int pause = 1;
    private int upsertsToGo;

    /**
     * Opens a writer for the projection's columns.
     *
     * @param readsAreNew whether the table was empty when the running snapshot began
     * @param seen told of the rows that the source has, during a snapshot that has to remove the others
     */
    RowWriter(
            Dialect dialect, Connection connection, Projection projection, boolean readsAreNew, @Nullable SeenKeys seen)
            throws SQLException {
        this.dialect = dialect;
        this.connection = connection;
        this.table = projection.table();
        this.writer = dialect.writer(connection, table);
        this.projection = projection;
        this.readsAreNew = readsAreNew;
        this.seen = seen;
    }

    /** Inserts all the rows, or none if the table has the key of one. */
    static boolean tryInsert(Connection connection, TableWriter writer, List<@Nullable Object[]> rows)
            throws SQLException {
        Savepoint before = connection.setSavepoint();
        try {
            writer.insert(rows);
            return true;
        } catch (SQLException e) {
            if (!DUPLICATE_KEY.equals(e.getSQLState())) {
                throw e;
            }
            connection.rollback(before);
            return false;
        }
    }

    @Override
    public void write(Collection<Batch.Outcome> changes) throws SQLException {
        List<@Nullable Object[]> deleted = new ArrayList<>();
        List<@Nullable Object[]> fresh = new ArrayList<>();
        List<@Nullable Object[]> changed = new ArrayList<>();
        List<@Nullable Object[]> partial = new ArrayList<>();
        for (Batch.Outcome outcome : changes) {
            @Nullable Object[] row = projection.row(outcome.last());
            if (outcome.last().type() == ChangeType.DELETE) {
                deleted.add(row);
            } else if (isPartial(row)) {
                partial.add(row);
            } else if (outcome.first() == ChangeType.INSERT || (readsAreNew && outcome.first() == ChangeType.READ)) {
                fresh.add(row);
            } else {
                changed.add(row);
            }
        }
        if (!deleted.isEmpty()) {
            writer.delete(deleted);
        }
        updateAvailable(partial);
        List<@Nullable Object[]> written = new ArrayList<>(changed);
        written.addAll(fresh);
        List<@Nullable Object[]> rest = inserted(fresh) ? changed : written;
        if (!rest.isEmpty()) {
            writer.upsert(rest);
        }
        if (seen != null) {
            written.addAll(partial);
            seen.note(written);
        }
    }

    @Override
    public void close() throws SQLException {
        writer.close();
        if (seen != null) {
            seen.close();
        }
    }

    /** A row that looks new may be there already, by way of a snapshot. Each miss doubles the wait for the next try. */
    private boolean inserted(List<@Nullable Object[]> rows) throws SQLException {
        if (rows.size() < FEW_ROWS) {
            return false;
        }
        if (upsertsToGo > 0) {
            upsertsToGo--;
            return false;
        }
        if (tryInsert(connection, writer, rows)) {
            pause = 1;
            return true;
        }
        upsertsToGo = pause;
        pause = Math.min(2 * pause, LONGEST_PAUSE);
        return false;
    }

    /** Such a row had left the source, and its delete follows. So one that the table lacks is not inserted half. */
    private void updateAvailable(List<@Nullable Object[]> rows) throws SQLException {
        Map<List<Integer>, List<@Nullable Object[]>> byColumns = new HashMap<>();
        for (@Nullable Object[] row : rows) {
            List<Integer> available = IntStream.range(0, row.length)
                    .filter(i -> !Special.isUnavailable(row[i]))
                    .boxed()
                    .toList();
            byColumns
                    .computeIfAbsent(available, first -> new ArrayList<>())
                    .add(available.stream().map(i -> row[i]).toArray());
        }
        for (Map.Entry<List<Integer>, List<@Nullable Object[]>> group : byColumns.entrySet()) {
            TableSchema part = table.withColumns(
                    group.getKey().stream().map(table.columns()::get).toList());
            try (TableWriter partWriter = dialect.writer(connection, part)) {
                partWriter.update(group.getValue());
            }
        }
    }

    private static boolean isPartial(@Nullable Object[] row) {
        for (Object value : row) {
            if (Special.isUnavailable(value)) {
                return true;
            }
        }
        return false;
    }
}
