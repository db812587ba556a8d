package io.headwater.loaders;

import io.headwater.databases.Dialect;
import io.headwater.databases.Sql;
import io.headwater.runtime.PassingFault;
import io.headwater.runtime.Stored;
import io.headwater.schematypes.Column;
import io.headwater.schematypes.ColumnType;
import io.headwater.schematypes.TableName;
import io.headwater.schematypes.TableSchema;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.stream.Collectors;

/**
 * The table {@code _headwater_loads} in the target: a row for each target table, with its offsets. They change in the
 * same transaction as the rows, and each transaction begins by replacing the row's fence, so an instance that has been
 * overtaken can write nothing.
 */
final class Ledger {
    private final Dialect dialect;
    private final TableSchema table;
    private final String name;

    /**
     * One row.
     *
     * @param offsets of the next record in each partition
     */
    record Entry(String topic, String fence, long[] offsets, LoadState state) {}

    Ledger(Dialect dialect, String schema) {
        this.dialect = dialect;
        this.table = ownTable(
                        dialect,
                        new TableName(schema, "_headwater_loads"),
                        1,
                        Column.of("target_table", ColumnType.varchar(600)),
                        Column.of("topic", ColumnType.varchar(600)),
                        Column.of("fence", ColumnType.varchar(36)),
                        Column.of("offsets", ColumnType.TEXT),
                        Column.of("state", ColumnType.TEXT))
                .map(column -> column.withNullable(false));
        this.name = dialect.quote(table.name());
    }

    /** A table of Headwater's own in the target, with names that need no quotes. */
    static TableSchema ownTable(Dialect dialect, TableName name, int keyColumns, Column... columns) {
        return dialect.fit(TableSchema.of("", keyColumns, columns)
                .withName(new TableName(name.schema(), dialect.fold(name.table())))
                .map(column -> column.withName(dialect.fold(column.name()))
                        .withType(column.type(), dialect.nativeType(column.type()))));
    }

    TableSchema table() {
        return table;
    }

    boolean exists(Connection connection) throws SQLException {
        return !dialect.layout(connection, table.name()).isEmpty();
    }

    List<String> topics(Connection connection) throws SQLException {
        return Sql.list(connection, "SELECT DISTINCT topic FROM " + name, row -> row.getString(1));
    }

    List<Entry> ofTopic(Connection connection, String topic) throws SQLException {
        return select(connection, "topic", topic);
    }

    Optional<Entry> ofTable(Connection connection, TableName target) throws SQLException {
        return select(connection, "target_table", dialect.quote(target)).stream()
                .findFirst();
    }

    /** The table's row, or that of each of its sources. */
    List<Entry> allOf(Connection connection, TableName target) throws SQLException {
        String quoted = dialect.quote(target);
        String start = quoted.substring(0, quoted.length() - 1);
        return select(connection, "SUBSTR(target_table, 1, " + start.codePointCount(0, start.length()) + ")", start)
                .stream()
                .filter(entry -> entry.state.table().name().equals(target))
                .toList();
    }

    /** Begins the row of a table. */
    Entry add(Connection connection, String topic, long[] offsets, LoadState state) throws SQLException {
        Entry entry = new Entry(topic, UUID.randomUUID().toString(), offsets, state);
        Sql.update(
                connection,
                "INSERT INTO " + name + " (target_table, topic, fence, offsets, state) VALUES (?, ?, ?, ?, ?)",
                dialect.quote(state.share()),
                topic,
                entry.fence,
                text(offsets),
                Stored.write(state));
        return entry;
    }

    /** Removes the row, if nobody else has replaced it since it was read. */
    void remove(Connection connection, Entry entry) throws SQLException {
        TableName target = entry.state.share();
        String sql = "DELETE FROM " + name + " WHERE target_table = ? AND fence = ?";
        if (Sql.update(connection, sql, dialect.quote(target), entry.fence) != 1) {
            throw new Overtaken(target);
        }
    }

    /** Overtakes whoever writes to a table, and returns its row. */
    Entry seize(Connection connection, TableName target) throws SQLException {
        String sql = "UPDATE " + name + " SET fence = ? WHERE target_table = ?";
        Sql.update(connection, sql, UUID.randomUUID().toString(), dialect.quote(target));
        return ofTable(connection, target).orElseThrow(() -> new PassingFault(target + " has been dropped."));
    }

    /** Replaces the row, if nobody else has since {@code old} was read. */
    @SuppressWarnings("ReferenceEquality") // A state that is the same instance need not be written again.
    Entry replace(Connection connection, Entry old, long[] offsets, LoadState state) throws SQLException {
        Entry entry = new Entry(old.topic, UUID.randomUUID().toString(), offsets, state);
        String target = dialect.quote(state.share());
        String sql = "UPDATE " + name + " SET fence = ?, offsets = ? WHERE target_table = ? AND fence = ?";
        if (Sql.update(connection, sql, entry.fence, text(offsets), target, old.fence) != 1) {
            throw new Overtaken(state.table().name());
        }
        if (state != old.state) {
            Sql.update(
                    connection,
                    "UPDATE " + name + " SET state = ? WHERE target_table = ?",
                    Stored.write(state),
                    target);
        }
        return entry;
    }

    private List<Entry> select(Connection connection, String column, String value) throws SQLException {
        return Sql.list(
                connection,
                "SELECT topic, fence, offsets, state FROM " + name + " WHERE " + column + " = ?",
                row -> new Entry(
                        row.getString(1),
                        row.getString(2),
                        Arrays.stream(row.getString(3).split(",", -1))
                                .mapToLong(Long::parseLong)
                                .toArray(),
                        Stored.read(row.getString(4), LoadState.class, "the row of " + value + " in " + table.name())),
                value);
    }

    private static String text(long[] offsets) {
        return Arrays.stream(offsets).mapToObj(Long::toString).collect(Collectors.joining(","));
    }
}
