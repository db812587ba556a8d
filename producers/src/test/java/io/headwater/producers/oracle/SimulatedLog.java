package io.headwater.producers.oracle;

import io.headwater.databases.Sql;
import java.nio.ByteBuffer;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.h2.api.Trigger;

/** A redo log and flashback for an H2 database: triggers write the log, and each commit copies the tables it changed. */
public final class SimulatedLog {
    private static final int INSERT = 1;
    private static final int DELETE = 2;
    private static final int UPDATE = 3;
    private static final int DDL = 5;
    private static final int START = 6;
    private static final int COMMIT = 7;
    private static final int LOB_LOCATOR = 9;
    private static final int ROLLBACK = 36;
    private static final int UNSUPPORTED = 255;
    private static final Pattern TABLE = Pattern.compile("(CREATE|ALTER|DROP|TRUNCATE) TABLE (\\w+).*", Pattern.DOTALL);
    private static final ThreadLocal<Writer> WRITING = new ThreadLocal<>();

    final Map<String, Table> tables = new ConcurrentHashMap<>();

    private final Connection admin;
    private final List<Entry> entries = new ArrayList<>();
    private final Set<Writer> open = new HashSet<>();
    private long scn = 1000;

    /** What the catalog knows, with the SCNs that have a copy. */
    static final class Table {
        final long object;
        final TreeSet<Long> copies = new TreeSet<>();
        final Map<Object, String> rowIds = new HashMap<>();
        List<String> columns = List.of();
        volatile long altered;
        volatile long redefined;
        volatile boolean logsAllColumns;

        Table(long object) {
            this.object = object;
        }
    }

    private record Entry(
            long scn,
            long xid,
            int operation,
            String table,
            String rowId,
            boolean undo,
            Function<Boolean, String> sql) {}

    /** Made by H2. */
    public static final class Recorder implements Trigger {
        private String table;

        @Override
        public void init(Connection connection, String schema, String name, String on, boolean before, int type) {
            table = name.replaceFirst(".*LOG_", "");
        }

        @Override
        public void fire(Connection connection, Object[] old, Object[] row) {
            WRITING.get().changed(table, old, row);
        }
    }

    /** An application's session, which commits only when told to. */
    final class Writer {
        private final Connection connection;
        private final List<Entry> changes = new ArrayList<>();
        private long began;
        private int savepoint;

        Writer(Connection connection) throws SQLException {
            this.connection = connection;
            connection.setAutoCommit(false);
        }

        void execute(String sql) throws SQLException {
            synchronized (SimulatedLog.this) {
                WRITING.set(this);
                Matcher ddl = TABLE.matcher(sql);
                if (ddl.matches() && open.contains(this)) {
                    execute("COMMIT");
                }
                if (!sql.contains("SUPPLEMENTAL")) {
                    Sql.execute(
                            connection, sql.replaceAll("TIMESTAMP ('[^']* [+-]..:..')", "TIMESTAMP WITH TIME ZONE $1"));
                }
                if (ddl.matches()) {
                    define(sql, ddl.group(1), ddl.group(2));
                } else if (sql.startsWith("SAVEPOINT")) {
                    savepoint = changes.size();
                } else if (sql.startsWith("ROLLBACK TO")) {
                    while (changes.size() > savepoint) {
                        Entry undone = changes.remove(changes.size() - 1);
                        write(UPDATE, undone.table, undone.rowId, true, altered -> "update ...");
                    }
                } else if (sql.equals("COMMIT") || sql.equals("ROLLBACK")) {
                    end(sql.equals("COMMIT") ? COMMIT : ROLLBACK);
                }
            }
        }

        /** Logs the last change as LogMiner does one that it does not support. */
        void obscure() {
            synchronized (SimulatedLog.this) {
                Entry last = entries.remove(entries.size() - 1);
                write(UNSUPPORTED, last.table, last.rowId, false, altered -> "Unsupported");
            }
        }

        private void changed(String name, Object[] old, Object[] row) {
            Table table = tables.get(name);
            String rowId = old == null
                    ? String.format(Locale.ROOT, "AAAB%014d", scn)
                    : table.rowIds.get(String.valueOf(old[0]));
            table.rowIds.put(String.valueOf((row == null ? old : row)[0]), rowId);
            List<String> columns = table.columns;
            Function<Boolean, String> sql = altered -> RedoText.of(name, columns, old, row, altered);
            int change = sql.apply(false).startsWith("update") ? UPDATE : LOB_LOCATOR;
            changes.add(write(old == null ? INSERT : row == null ? DELETE : change, name, rowId, false, sql));
        }

        private void define(String sql, String verb, String name) throws SQLException {
            changes.add(write(DDL, name, null, false, altered -> sql));
            if (verb.equals("CREATE")) {
                tables.put(name, new Table(scn));
                Sql.execute(
                        connection,
                        "CREATE TRIGGER LOG_%s AFTER INSERT, UPDATE, DELETE ON %s FOR EACH ROW CALL '%s'"
                                .formatted(name, name, Recorder.class.getName()));
            } else if (verb.equals("DROP")) {
                tables.remove(name);
            }
            Table table = tables.get(name);
            if (table != null) {
                table.logsAllColumns |= sql.contains("ADD SUPPLEMENTAL");
                table.columns = Sql.list(
                        connection,
                        "SELECT COLUMN_NAME FROM INFORMATION_SCHEMA.COLUMNS WHERE TABLE_NAME = ? ORDER BY ORDINAL_POSITION",
                        row -> row.getString(1),
                        name);
                table.altered = scn + 1;
                table.redefined = verb.equals("TRUNCATE") ? table.redefined : table.altered;
            }
            end(COMMIT);
        }

        private Entry write(int operation, String table, String rowId, boolean undo, Function<Boolean, String> sql) {
            if (open.add(this)) {
                began = ++scn;
                entries.add(new Entry(scn, began, START, null, null, false, altered -> "set transaction read write;"));
            }
            Entry entry = new Entry(++scn, began, operation, table, rowId, undo, sql);
            entries.add(entry);
            return entry;
        }

        private void end(int operation) throws SQLException {
            write(operation, null, null, false, altered -> "commit;");
            open.remove(this);
            for (String name : changes.stream().map(Entry::table).distinct().toList()) {
                if (tables.containsKey(name)) {
                    tables.get(name).copies.add(scn);
                    Sql.execute(admin, "CREATE TABLE PAST." + name + "_" + scn + " AS SELECT * FROM " + name);
                }
            }
            changes.clear();
        }
    }

    SimulatedLog(Connection admin) throws SQLException {
        this.admin = admin;
        Sql.execute(admin, "CREATE SCHEMA PAST");
    }

    /** Asking for it raises it, as in Oracle. */
    synchronized long scn() {
        return ++scn;
    }

    synchronized List<Object[]> openTransactions() {
        return open.stream().map(writer -> new Object[] {writer.began}).toList();
    }

    /** The name of the table's copy. */
    synchronized String asOf(String name, long time) throws SQLException {
        Table table = tables.get(name);
        if (table == null || time < table.altered) {
            throw new SQLException("ORA-01466: table definition has changed", "72000", table == null ? 942 : 1466);
        }
        return "PAST." + name + "_" + table.copies.floor(time);
    }

    /** The rows of V$LOGMNR_CONTENTS, with the columns in the order of Debezium's query. */
    synchronized List<Object[]> contents(long after, long upTo, boolean withLargeValues) {
        List<Object[]> rows = new ArrayList<>();
        for (Entry entry : entries) {
            if (entry.scn > after && entry.scn <= upTo && (withLargeValues || entry.operation != LOB_LOCATOR)) {
                Table table = entry.table == null ? null : tables.get(entry.table);
                boolean change = entry.table != null && entry.operation != DDL;
                boolean dropped = change && (table == null || table.object > entry.scn);
                boolean altered = change && (dropped || table.redefined > entry.scn);
                rows.add(new Object[] {
                    entry.scn,
                    entry.sql.apply(altered),
                    entry.operation,
                    java.sql.Timestamp.from(Instant.now()),
                    ByteBuffer.allocate(8).putLong(entry.xid).array(),
                    0,
                    dropped ? "OBJ# 1" : entry.table,
                    dropped ? "UNKNOWN" : "PUBLIC",
                    null,
                    entry.rowId,
                    entry.undo ? 1 : 0,
                    altered ? 2 : 0,
                    altered ? "Dictionary Version Mismatch" : null,
                    0,
                    1
                });
            }
        }
        return rows;
    }
}
