package io.headwater.producers.polling;

import io.headwater.databases.Dialect;
import io.headwater.databases.Rows;
import io.headwater.databases.Sql;
import io.headwater.producers.Moment;
import io.headwater.producers.Outbox;
import io.headwater.producers.ProducerSettings.Poll;
import io.headwater.producers.SnapshotProgress;
import io.headwater.producers.TableOutput;
import io.headwater.runtime.Every;
import io.headwater.runtime.Glob;
import io.headwater.runtime.PassingFault;
import io.headwater.runtime.ServiceContext;
import io.headwater.runtime.Spelling;
import io.headwater.schematypes.ChangeType;
import io.headwater.schematypes.Column;
import io.headwater.schematypes.ColumnType;
import io.headwater.schematypes.HeadwaterException;
import io.headwater.schematypes.Special;
import io.headwater.schematypes.TableName;
import io.headwater.schematypes.TableSchema;
import io.headwater.schematypes.Values;
import java.nio.charset.StandardCharsets;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.time.temporal.Temporal;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * One polled table. It remembers each row's key and digest, so that it sends a row only when that has changed, and can
 * tell which rows are gone. That memory is not stored: each start takes a snapshot.
 */
final class PolledTable {
    /** Polling stores no place in the source. */
    record PollingPosition() {}

    static final PollingPosition POSITION = new PollingPosition();

    private static final int MAX_ROWS = 1_000_000;
    private static final long LONGEST_TRANSACTION = Duration.ofMillis(500).toNanos();

    private final TableName name;
    private final TableOutput output;
    private final Dialect dialect;
    private final Poll poll;
    private final SnapshotProgress progress;
    private final Map<String, Known> known = new HashMap<>();

    /** Finds what the cursor cannot: a commit later than the look-back, or a change that left the column as it was. */
    private final Every fullComparison = new Every(Duration.ofMinutes(5));

    private @Nullable TableSchema schema;
    private @Nullable Object cursor;

    private record Known(@Nullable Object[] key, UUID digest) {}

    PolledTable(TableName name, TableOutput output, Dialect dialect, Poll poll, ServiceContext context) {
        this.name = name;
        this.output = output;
        this.dialect = dialect;
        this.poll = poll;
        this.progress = new SnapshotProgress(context, name);
    }

    /** The position of the column to poll by. Refuses a table that cannot be polled. */
    static int cursorColumn(TableSchema table, Poll poll) {
        String refusal = "Cannot poll " + table.name() + ": ";
        if (table.key().isEmpty()) {
            throw new HeadwaterException(refusal + "it has no primary key. Add one.");
        }
        List<String> names = table.columns().stream().map(Column::name).toList();
        int index = new Glob(poll.column())
                .select(names).stream()
                        .findFirst()
                        .map(names::indexOf)
                        .orElseThrow(() -> new HeadwaterException(refusal + "it has no column " + poll.column() + "."
                                + Spelling.didYouMean(poll.column(), names)));
        ColumnType type = table.columns().get(index).type();
        if (!(type instanceof ColumnType.Timestamp
                || type instanceof ColumnType.Moment
                || type instanceof ColumnType.Int)) {
            throw new HeadwaterException(
                    refusal + poll.column() + " is a " + type + ". Poll by a timestamp or an integer.");
        }
        return index;
    }

    void forgetRowsIf(boolean asked) {
        if (asked) {
            schema = null;
        }
    }

    /** Sends what has changed since the last poll; if {@code thorough}, whatever the column says. */
    void poll(Connection connection, Outbox outbox, boolean thorough) throws SQLException {
        TableSchema now = describe(connection);
        Moment moment = Moment.at(System.currentTimeMillis());
        try {
            if (!now.equals(schema)) {
                snapshot(connection, outbox, now, moment);
                return;
            }
            boolean all = thorough || cursor == null || fullComparison.due();
            if (!all) {
                read(connection, outbox, since(), moment);
            }
            if (all || count(connection) != known.size()) {
                sendDeletes(read(connection, outbox, "", moment), moment);
            }
        } catch (SQLException e) {
            requireUnchanged(connection, now);
            throw e;
        }
    }

    private void snapshot(Connection connection, Outbox outbox, TableSchema now, Moment moment) throws SQLException {
        cursorColumn(now, poll);
        progress.started(schema == null ? "polling begins" : "its schema has changed", 0);
        schema = now;
        cursor = null;
        known.clear();
        fullComparison.restart();
        output.mark(ChangeType.SNAPSHOT_START, now, moment);
        read(connection, outbox, "", moment);
        output.mark(ChangeType.SNAPSHOT_END, now, moment);
        progress.ended(known.size());
    }

    /** Sends the rows that differ from what is known, and returns the keys of all that it read. */
    private Set<String> read(Connection connection, Outbox outbox, String where, Moment moment) throws SQLException {
        TableSchema table = output.schema();
        int cursorIndex = cursorColumn(table, poll);
        int[] keyIndexes = table.keyIndexes();
        Set<String> seen = new HashSet<>();
        String select = "SELECT " + dialect.names(table.columns()) + " FROM " + dialect.quote(name) + where;
        try (Rows rows = dialect.query(connection, table.columns(), select)) {
            for (@Nullable Object[] next = rows.next(); next != null; next = rows.next()) {
                @Nullable Object[] row = next;
                String key = output.keys().text(row);
                Known now = new Known(
                        Arrays.stream(keyIndexes).mapToObj(i -> row[i]).toArray(), digest(row));
                Known before = known.put(key, now);
                if (before == null || !before.digest.equals(now.digest)) {
                    output.row(ChangeType.READ, row, moment);
                }
                seen.add(key);
                advance(row[cursorIndex]);
                if (seen.size() > MAX_ROWS) {
                    throw new HeadwaterException("Cannot poll " + name + ": it has more than " + MAX_ROWS
                            + " rows, whose keys polling keeps in memory. Read the database's log instead.");
                }
                if (outbox.hasWaited(LONGEST_TRANSACTION)) {
                    outbox.commit(POSITION);
                    progress.reached(seen.size(), 0);
                }
            }
        }
        requireUnchanged(connection, table);
        return seen;
    }

    private void sendDeletes(Set<String> present, Moment moment) {
        int[] keyIndexes = output.schema().keyIndexes();
        known.entrySet().removeIf(entry -> {
            if (present.contains(entry.getKey())) {
                return false;
            }
            @Nullable Object[] row = new Object[output.schema().columns().size()];
            for (int i = 0; i < keyIndexes.length; i++) {
                row[keyIndexes[i]] = entry.getValue().key[i];
            }
            output.delete(row, false, moment);
            return true;
        });
    }

    private String since() {
        TableSchema table = output.schema();
        Column column = table.columns().get(cursorColumn(table, poll));
        Object from =
                cursor instanceof Temporal time ? time.minus(poll.lookBack().toMillis(), ChronoUnit.MILLIS) : cursor;
        return from == null ? "" : " WHERE " + dialect.quote(column.name()) + " >= " + dialect.literal(column, from);
    }

    @SuppressWarnings("unchecked") // The values of one column have one class.
    private void advance(@Nullable Object value) {
        if (value != null
                && !(value instanceof Special)
                && (cursor == null || ((Comparable<Object>) value).compareTo(cursor) > 0)) {
            cursor = value;
        }
    }

    private long count(Connection connection) throws SQLException {
        return Long.parseLong(Sql.text(connection, "SELECT count(*) FROM " + dialect.quote(name)));
    }

    /** H2 alters a table by replacing it, so that for a moment it is not there. */
    private TableSchema describe(Connection connection) throws SQLException {
        if (dialect.layout(connection, name).isEmpty()) {
            throw new PassingFault(name + " went away while it was read.");
        }
        return dialect.describe(connection, name);
    }

    private void requireUnchanged(Connection connection, TableSchema table) throws SQLException {
        if (!connection.isClosed() && !describe(connection).equals(table)) {
            throw new PassingFault(name + " was altered while it was read.");
        }
    }

    private static UUID digest(@Nullable Object[] row) {
        StringBuilder all = new StringBuilder();
        for (Object value : row) {
            String text = value == null ? "" : Values.text(value);
            all.append(value == null ? -1 : text.length()).append(':').append(text);
        }
        return UUID.nameUUIDFromBytes(all.toString().getBytes(StandardCharsets.UTF_8));
    }
}
