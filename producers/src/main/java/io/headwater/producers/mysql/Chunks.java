package io.headwater.producers.mysql;

import io.headwater.databases.Dialect;
import io.headwater.databases.Rows;
import io.headwater.producers.Moment;
import io.headwater.producers.Pace;
import io.headwater.producers.mysql.CapturedTable.Snapshot;
import io.headwater.runtime.ServiceContext;
import io.headwater.schematypes.ChangeType;
import io.headwater.schematypes.Column;
import io.headwater.schematypes.ColumnType;
import io.headwater.schematypes.TableSchema;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads a snapshot in ranges of its primary key, or without one in a single pass. Only the database orders keys. */
record Chunks(Dialect dialect, LogReader log, Pace pace, ServiceContext context) {
    /** Sends the next chunk from a view, and the end mark after the last. */
    void sendNext(Connection view, CapturedTable table, Snapshot snapshot) throws SQLException {
        TableSchema schema = table.output.schema();
        if (snapshot.rows() == 0) {
            table.output.options().requireUniqueKey(view, dialect, schema, dialect.quote(table.name));
        }
        Moment moment = log.now();
        Recent recent = table.recent();
        long limit = schema.key().isEmpty()
                ? Long.MAX_VALUE
                : pace.cap(table.chunkSize().rows());
        long began = System.nanoTime();
        long count = 0;
        @Nullable Object[] last = null;
        try (Rows rows = dialect.query(view, schema.columns(), select(schema, snapshot.after(), limit))) {
            for (@Nullable Object[] row = rows.next(); row != null; row = rows.next()) {
                if (recent.isEmpty() || !recent.has(Objects.requireNonNull(table.identify(row)))) {
                    table.output.row(ChangeType.READ, row, moment);
                }
                last = row;
                if (schema.key().isEmpty()) {
                    pace.awaitRow(context);
                }
                if (++count % 16 == 0 && log.mustCommit()) {
                    table.snapshotReached(key(schema, row), snapshot.rows() + count);
                    log.commit();
                }
            }
        }
        pace.spent(schema.key().isEmpty() ? 0 : count);
        if (count < limit || last == null) {
            table.endSnapshot(snapshot.rows() + count, moment);
        } else {
            table.snapshotReached(key(schema, last), snapshot.rows() + count);
            table.chunkSize().took(count, System.nanoTime() - began);
        }
    }

    /** The optimizer finds no range in a comparison of rows, so it is spelled out. */
    private String select(TableSchema schema, List<String> after, long limit) {
        String all = "SELECT " + dialect.names(schema.columns()) + " FROM " + dialect.quote(schema.name());
        List<Column> key = schema.keyColumns();
        String range = "";
        for (int i = after.size() - 1; i >= 0; i--) {
            String name = dialect.quote(key.get(i).name());
            String tie = range.isEmpty() ? "" : " OR (" + name + " = " + after.get(i) + " AND (" + range + "))";
            range = name + " > " + after.get(i) + tie;
        }
        return key.isEmpty()
                ? all
                : all + (range.isEmpty() ? "" : " WHERE " + range) + " ORDER BY " + dialect.names(key) + " LIMIT "
                        + limit;
    }

    private List<String> key(TableSchema schema, @Nullable Object[] row) {
        return IntStream.of(schema.keyIndexes())
                .mapToObj(i -> literal(schema.columns().get(i), Objects.requireNonNull(row[i])))
                .toList();
    }

    /** An ENUM or SET is ordered by its number, but compared with a text as text. */
    private String literal(Column column, Object value) {
        if (!(column.type() instanceof ColumnType.Choice choice)) {
            return dialect.literal(column, value);
        }
        String text = Server.asInCatalog(value.toString());
        return Long.toUnsignedString(
                !choice.many()
                        ? choice.labels().indexOf(text) + 1
                        : Stream.of(text.split(",", -1))
                                .filter(choice.labels()::contains)
                                .mapToLong(member -> 1L << choice.labels().indexOf(member))
                                .sum());
    }
}
