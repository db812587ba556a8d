package io.headwater.loaders;

import io.headwater.databases.Dialect;
import io.headwater.databases.Sql;
import io.headwater.runtime.Stored;
import io.headwater.runtime.Template;
import io.headwater.schematypes.Column;
import io.headwater.schematypes.ColumnType;
import io.headwater.schematypes.TableName;
import io.headwater.schematypes.TableSchema;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.Collectors;

/**
 * The table {@code _headwater_streams} in the target: a row for each topic in commit order, with the offset up to which
 * its tables hold it. Like a row of the ledger, it changes with the tables' rows and has a fence.
 */
final class Streams {
    private final Dialect dialect;
    private final TableSchema table;
    private final String name;
    private final String tables;

    /** One row. */
    record Entry(String topic, String fence, long offset, State state) {}

    /**
     * What is stored besides the offset.
     *
     * @param whole whether no record has been missed since the topic's first
     * @param suspended foreign keys that are not being checked
     */
    record State(String topicId, boolean whole, List<ForeignKeys.Key> suspended) {}

    /** Loaders that name their tables differently may read one topic into one database. */
    Streams(Dialect dialect, String schema, Template tables) {
        this.dialect = dialect;
        this.table = Ledger.ownTable(
                        dialect,
                        new TableName(schema, "_headwater_streams"),
                        2,
                        Column.of("topic", ColumnType.varchar(249)),
                        Column.of("target_tables", ColumnType.varchar(400)),
                        Column.of("fence", ColumnType.varchar(36)),
                        Column.of("next_offset", ColumnType.BIGINT),
                        Column.of("state", ColumnType.TEXT))
                .map(column -> column.withNullable(false));
        this.name = dialect.quote(table.name());
        this.tables = tables.text();
    }

    TableSchema table() {
        return table;
    }

    /** The rows, by topic. The table need not exist. */
    Map<String, Entry> all(Connection connection) throws SQLException {
        if (dialect.layout(connection, table.name()).isEmpty()) {
            return Map.of();
        }
        return Sql.list(
                        connection,
                        "SELECT topic, fence, next_offset, state FROM " + name + " WHERE target_tables = ?",
                        row -> new Entry(
                                row.getString(1),
                                row.getString(2),
                                row.getLong(3),
                                Stored.read(
                                        row.getString(4),
                                        State.class,
                                        "the row of " + row.getString(1) + " in " + table.name())),
                        tables)
                .stream()
                .collect(Collectors.toMap(Entry::topic, entry -> entry));
    }

    Entry add(Connection connection, String topic, long offset, State state) throws SQLException {
        Entry entry = new Entry(topic, UUID.randomUUID().toString(), offset, state);
        try {
            Sql.update(
                    connection,
                    "INSERT INTO " + name + " (topic, target_tables, fence, next_offset, state) VALUES (?, ?, ?, ?, ?)",
                    topic,
                    tables,
                    entry.fence,
                    offset,
                    Stored.write(state));
        } catch (SQLException e) {
            if (String.valueOf(e.getSQLState()).startsWith("23")) {
                throw new Overtaken(table.name());
            }
            throw e;
        }
        return entry;
    }

    /** Replaces the row, if nobody else has since {@code old} was read. */
    Entry replace(Connection connection, Entry old, long offset, State state) throws SQLException {
        Entry entry = new Entry(old.topic, UUID.randomUUID().toString(), offset, state);
        String sql = "UPDATE " + name
                + " SET fence = ?, next_offset = ?, state = ? WHERE topic = ? AND target_tables = ? AND fence = ?";
        if (Sql.update(connection, sql, entry.fence, offset, Stored.write(state), old.topic, tables, old.fence) != 1) {
            throw new Overtaken(table.name());
        }
        return entry;
    }

    /** Changes nothing, but makes the running transaction one that is logged. */
    void touch(Connection connection) throws SQLException {
        Entry entry = add(connection, UUID.randomUUID().toString(), 0, new State("", false, List.of()));
        // With less than the whole key, InnoDB would wait for the next row, which the caller's other connection may
        // hold.
        Sql.update(connection, "DELETE FROM " + name + " WHERE topic = ? AND target_tables = ?", entry.topic, tables);
    }
}
