package io.headwater.loaders;

import io.headwater.databases.Dialect;
import io.headwater.databases.Sql;
import io.headwater.databases.TableWriter;
import io.headwater.schematypes.ChangeType;
import io.headwater.schematypes.Special;
import io.headwater.schematypes.TableSchema;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Adds a row for each change to an append or audit table. */
final class Appender implements Sink {
    private final Dialect dialect;
    private final Connection connection;
    private final Projection projection;
    private final TableWriter writer;
    private final @Nullable SeenKeys seen;
    private final LoadReport report;

    /** With {@code seen}, a row that a snapshot reads is skipped if the table has its key. */
    Appender(Dialect dialect, Connection connection, Projection projection, @Nullable SeenKeys seen, LoadReport report)
            throws SQLException {
        this.dialect = dialect;
        this.connection = connection;
        this.projection = projection;
        this.writer = dialect.writer(connection, projection.table());
        this.seen = seen;
        this.report = report;
    }

    @Override
    public void write(Collection<Batch.Outcome> changes) throws SQLException {
        List<@Nullable Object[]> rows = new ArrayList<>(changes.size());
        for (Batch.Outcome outcome : changes) {
            @Nullable Object[] row = projection.row(outcome.last());
            for (int i = 0; i < row.length; i++) {
                if (Special.isUnavailable(row[i])) {
                    row[i] = null;
                    report.unavailable(projection.table().columns().get(i).name());
                }
            }
            rows.add(row);
        }
        if (seen != null) {
            rows = withoutRepeats(seen, changes, rows);
        }
        if (!rows.isEmpty()) {
            number(rows);
            writer.insert(rows);
        }
    }

    @Override
    public void close() throws SQLException {
        writer.close();
        if (seen != null) {
            seen.close();
        }
    }

    private static List<@Nullable Object[]> withoutRepeats(
            SeenKeys seen, Collection<Batch.Outcome> changes, List<@Nullable Object[]> rows) throws SQLException {
        Set<String> known = seen.noteAndFindKnown(rows);
        Function<@Nullable Object[], String> key = seen.keyOf();
        List<@Nullable Object[]> kept = new ArrayList<>(rows.size());
        int i = 0;
        for (Batch.Outcome outcome : changes) {
            @Nullable Object[] row = rows.get(i++);
            if (known.add(key.apply(row)) || outcome.last().type() != ChangeType.READ) {
                kept.add(row);
            }
        }
        return kept;
    }

    /** The fence keeps other writers out, so the highest number is this writer's last. */
    private void number(List<@Nullable Object[]> rows) throws SQLException {
        TableSchema table = projection.table();
        int sequence = table.indexOfId(MetadataColumn.SEQUENCE.column().id());
        if (sequence >= 0) {
            long last = Long.parseLong(Sql.text(
                    connection,
                    "SELECT COALESCE(MAX("
                            + dialect.quote(table.columns().get(sequence).name()) + "), 0) FROM "
                            + dialect.quote(table.name())));
            for (@Nullable Object[] row : rows) {
                row[sequence] = ++last;
            }
        }
    }
}
