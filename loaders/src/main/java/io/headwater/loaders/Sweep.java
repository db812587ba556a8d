package io.headwater.loaders;

import io.headwater.databases.Dialect;
import io.headwater.databases.Sql;
import io.headwater.databases.TableWriter;
import io.headwater.runtime.Fingerprint;
import io.headwater.schematypes.Column;
import io.headwater.schematypes.TableName;
import io.headwater.schematypes.TableSchema;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Notes the keys that are written during a repeated snapshot, in a table beside the target, to remove the others. */
final class Sweep implements AutoCloseable {
    private final Dialect dialect;
    private final Connection connection;
    private final TableSchema table;
    private final TableSchema seen;
    private final TableWriter writer;

    Sweep(Dialect dialect, Connection connection, TableSchema table) throws SQLException {
        this.dialect = dialect;
        this.connection = connection;
        this.table = table;
        // Named by position, so that a key column may be renamed meanwhile.
        List<Column> key = IntStream.range(0, table.key().size())
                .mapToObj(i -> table.keyColumns().get(i).withName("k" + i))
                .toList();
        String name =
                dialect.fold("_headwater_seen_" + Fingerprint.of(table.name().table()));
        this.seen = table.withColumns(key).withName(new TableName(table.name().schema(), name));
        this.writer = dialect.writer(connection, seen);
    }

    void begin() throws SQLException {
        discard();
        Sql.execute(connection, dialect.createTable(seen));
    }

    void note(List<@Nullable Object[]> rows) throws SQLException {
        int[] key = table.keyIndexes();
        if (!rows.isEmpty()) {
            writer.upsert(rows.stream()
                    .map(row -> Arrays.stream(key).mapToObj(i -> row[i]).toArray())
                    .toList());
        }
    }

    /** Returns how many rows it removed. */
    long removeOthers() throws SQLException {
        String target = dialect.quote(table.name());
        String sameKey = IntStream.range(0, table.key().size())
                .mapToObj(i -> "s." + dialect.quote(seen.columns().get(i).name()) + " = " + target + "."
                        + dialect.quote(table.keyColumns().get(i).name()))
                .collect(Collectors.joining(" AND "));
        return Sql.update(
                connection,
                "DELETE FROM " + target + " WHERE NOT EXISTS (SELECT 1 FROM " + dialect.quote(seen.name()) + " s WHERE "
                        + sameKey + ")");
    }

    void discard() throws SQLException {
        if (!dialect.layout(connection, seen.name()).isEmpty()) {
            Sql.execute(connection, "DROP TABLE " + dialect.quote(seen.name()));
        }
    }

    @Override
    public void close() throws SQLException {
        writer.close();
    }
}
