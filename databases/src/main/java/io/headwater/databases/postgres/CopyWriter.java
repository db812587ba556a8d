package io.headwater.databases.postgres;

import io.headwater.databases.Dialect;
import io.headwater.databases.Sql;
import io.headwater.databases.TableWriter;
import io.headwater.databases.UnfitValueException;
import io.headwater.schematypes.Column;
import io.headwater.schematypes.Special;
import io.headwater.schematypes.TableSchema;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.DateTimeException;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.postgresql.PGConnection;
import org.postgresql.copy.CopyIn;

/** Inserts by binary COPY. Anything else is copied to a temporary table first, and applied from there as a set. */
final class CopyWriter implements TableWriter {
    /** TRUNCATE makes a new file, which costs more than deleting this many rows. */
    private static final int DEAD_ROWS_KEPT = 2000;

    private static final AtomicLong STAGES = new AtomicLong();

    private final Dialect dialect;
    private final Connection connection;
    private final TableSchema table;
    private final Codec[] codecs;
    private final int[] allColumns;
    private final String target;
    private final String stage = "pg_temp.headwater_stage_" + STAGES.incrementAndGet();
    private boolean staged;
    private long deadRows;

    CopyWriter(Dialect dialect, Connection connection, TableSchema table) {
        this.dialect = dialect;
        this.connection = connection;
        this.table = table;
        this.codecs = Codecs.of(table.columns());
        this.allColumns = IntStream.range(0, codecs.length).toArray();
        this.target = dialect.quote(table.name());
    }

    @Override
    public void insert(List<@Nullable Object[]> rows) throws SQLException {
        copy(target, allColumns, rows);
    }

    @Override
    public void upsert(List<@Nullable Object[]> rows) throws SQLException {
        String columns = dialect.names(table.columns());
        String set = assignments("excluded");
        apply(
                allColumns,
                rows,
                "INSERT INTO " + target + " (" + columns + ") SELECT " + columns + " FROM " + stage + " ON CONFLICT ("
                        + dialect.names(table.keyColumns()) + ") DO "
                        + (set.isEmpty() ? "NOTHING" : "UPDATE SET " + set));
    }

    @Override
    public void update(List<@Nullable Object[]> rows) throws SQLException {
        String set = assignments("s");
        if (!set.isEmpty()) {
            apply(allColumns, rows, "UPDATE " + target + " t SET " + set + " FROM " + stage + " s WHERE " + sameKey());
        }
    }

    @Override
    public void delete(List<@Nullable Object[]> rows) throws SQLException {
        apply(table.keyIndexes(), rows, "DELETE FROM " + target + " t USING " + stage + " s WHERE " + sameKey());
    }

    @Override
    public void close() throws SQLException {
        if (staged) {
            Sql.execute(connection, "DROP TABLE IF EXISTS " + stage);
        }
    }

    private void apply(int[] columns, List<@Nullable Object[]> rows, String statement) throws SQLException {
        if (!staged) {
            Sql.execute(
                    connection,
                    "CREATE TABLE " + stage + " AS SELECT " + dialect.names(table.columns()) + " FROM " + target
                            + " WITH NO DATA");
            staged = true;
        }
        copy(stage, columns, rows);
        deadRows += rows.size();
        String clear = deadRows > DEAD_ROWS_KEPT ? "TRUNCATE " : "DELETE FROM ";
        deadRows = deadRows > DEAD_ROWS_KEPT ? 0 : deadRows;
        // The stage has no statistics, and a plan that scans the whole target for a few rows would be ruinous.
        Sql.execute(
                connection,
                "SET LOCAL enable_hashjoin = off; SET LOCAL enable_mergejoin = off; SET LOCAL enable_seqscan = off; "
                        + statement + "; " + clear + stage
                        + "; RESET enable_hashjoin; RESET enable_mergejoin; RESET enable_seqscan");
    }

    private void copy(String into, int[] columns, List<@Nullable Object[]> rows) throws SQLException {
        String names = dialect.names(
                IntStream.of(columns).mapToObj(table.columns()::get).toList());
        CopyIn copy = connection
                .unwrap(PGConnection.class)
                .getCopyAPI()
                .copyIn("COPY " + into + " (" + names + ") FROM STDIN (FORMAT binary)");
        CopyBuffer out = new CopyBuffer(copy);
        try {
            for (@Nullable Object[] row : rows) {
                write(row, columns, out);
            }
        } catch (RuntimeException e) {
            copy.cancelCopy();
            throw e;
        }
        out.end();
    }

    private void write(@Nullable Object[] row, int[] columns, CopyBuffer out) throws SQLException {
        out.row(columns.length);
        for (int column : columns) {
            Object value = row[column];
            try {
                if (value == null) {
                    out.absent();
                } else {
                    codecs[column].write(value, out);
                }
            } catch (IllegalArgumentException e) {
                throw unfit(row, column, String.valueOf(e.getMessage()));
            } catch (ArithmeticException | DateTimeException e) {
                throw unfit(row, column, "the value is out of range");
            } catch (ClassCastException e) {
                if (value instanceof Special) {
                    throw unfit(row, column, "PostgreSQL has no such value");
                }
                throw e;
            }
        }
    }

    private UnfitValueException unfit(@Nullable Object[] row, int column, String reason) {
        return new UnfitValueException(table, table.columns().get(column), row, reason);
    }

    private String assignments(String from) {
        List<Column> values =
                table.columns().stream().filter(column -> !table.isKey(column)).toList();
        return each(values, name -> name + " = " + from + "." + name, ", ");
    }

    private String sameKey() {
        return each(table.keyColumns(), name -> "t." + name + " = s." + name, " AND ");
    }

    private String each(List<Column> columns, Function<String, String> phrase, String between) {
        return columns.stream()
                .map(column -> phrase.apply(dialect.quote(column.name())))
                .collect(Collectors.joining(between));
    }
}
