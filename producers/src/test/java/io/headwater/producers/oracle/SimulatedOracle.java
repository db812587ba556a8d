package io.headwater.producers.oracle;

import static io.headwater.producers.oracle.Jdbc.row;
import static io.headwater.producers.oracle.Jdbc.rowIf;
import static io.headwater.producers.oracle.Jdbc.rows;

import io.headwater.testing.Scratch;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Stands in for a pluggable database: H2 holds the tables, and this answers what Headwater and Debezium ask of Oracle's
 * views. It shows that the two work together. It cannot show that Oracle answers so.
 */
final class SimulatedOracle implements AutoCloseable {
    private static final Pattern AS_OF = Pattern.compile("\"PUBLIC\"\\.\"(\\w+)\" AS OF SCN (\\d+)");
    private static final Pattern VIEW = Pattern.compile("(?i)FROM (G?V\\$\\w+|ALL_\\w+|NLS_\\w+|SESSION_PRIVS|DUAL)");
    private static final String COLUMNS = """
            SELECT COLUMN_NAME, ORDINAL_POSITION, ORDINAL_POSITION, CASE WHEN IS_GENERATED = 'ALWAYS' THEN 'YES' ELSE 'NO' END,
              LEAST(CHARACTER_MAXIMUM_LENGTH, 4000) DATA_LENGTH, CHARACTER_MAXIMUM_LENGTH CHAR_LENGTH, 'C' CHAR_USED,
              DECODE(DATA_TYPE, 'NUMERIC', 'NUMBER', 'DECFLOAT', 'NUMBER', 'CHARACTER VARYING', 'VARCHAR2', 'CHARACTER', 'CHAR',
                'CHARACTER LARGE OBJECT', 'CLOB', 'BINARY LARGE OBJECT', 'BLOB', 'BINARY VARYING', 'RAW',
                'DOUBLE PRECISION', 'BINARY_DOUBLE', 'TIMESTAMP WITH TIME ZONE', 'TIMESTAMP(9) WITH TIME ZONE',
                'TIMESTAMP', DECODE(DATETIME_PRECISION, 0, 'DATE', 'TIMESTAMP(9)'), DATA_TYPE) DATA_TYPE,
              NUMERIC_PRECISION DATA_PRECISION, NUMERIC_SCALE DATA_SCALE, LEFT(IS_NULLABLE, 1) NULLABLE, NULL COMMENTS
            FROM INFORMATION_SCHEMA.COLUMNS WHERE TABLE_SCHEMA = ? AND TABLE_NAME = ? ORDER BY ORDINAL_POSITION""";

    final String url = "jdbc:h2:mem:" + Scratch.name("oracle") + ";MODE=Oracle";
    final SimulatedLog log;

    /** A statement that holds one of these is refused, or finds no row. */
    final Set<String> missing = ConcurrentHashMap.newKeySet();

    volatile long firstScn = 1;

    /** Sees each query of a table, and may fail it. */
    volatile Spy spy = sql -> {};

    private final Connection admin = h2();

    interface Spy {
        void see(String sql) throws SQLException;
    }

    SimulatedOracle() throws SQLException {
        log = new SimulatedLog(admin);
    }

    /** For Headwater. */
    Connection connect() throws SQLException {
        Connection real = h2();
        return Jdbc.connection(real, (sql, parameters) -> answer(real, sql, parameters));
    }

    /** For an application. */
    Connection write() throws SQLException {
        Connection real = h2();
        SimulatedLog.Writer writer = log.new Writer(real);
        return Jdbc.connection(real, (sql, parameters) -> {
            if (sql.equals("OBSCURE")) {
                writer.obscure();
            } else {
                writer.execute(sql);
            }
            return null;
        });
    }

    @Override
    public void close() throws SQLException {
        admin.close();
    }

    private Connection h2() throws SQLException {
        return DriverManager.getConnection(url, "sa", "");
    }

    private ResultSet answer(Connection real, String sql, List<Object> parameters) throws SQLException {
        Matcher view = VIEW.matcher(sql);
        boolean lacks = missing.stream().anyMatch(sql::contains);
        if (lacks && (sql.endsWith("WHERE 1 = 0") || sql.startsWith("ALTER"))) {
            throw new SQLException("ORA-01031: insufficient privileges", "42000", 1031);
        } else if (lacks || sql.endsWith("WHERE 1 = 0")) {
            return rowIf(false);
        } else if (sql.contains("DBMS_TRANSACTION")) {
            log.new Writer(real).execute("COMMIT");
            return null;
        } else if (sql.matches("(?i)(ALTER SESSION|BEGIN) .*")) {
            return null;
        } else if (view.find()) {
            return view(real, view.group(1).toUpperCase(Locale.ROOT), sql, parameters);
        }
        spy.see(sql);
        Matcher asOf = AS_OF.matcher(sql);
        return real.createStatement()
                .executeQuery(
                        asOf.find() ? asOf.replaceAll(log.asOf(asOf.group(1), Long.parseLong(asOf.group(2)))) : sql);
    }

    private ResultSet view(Connection real, String view, String sql, List<Object> parameters) throws SQLException {
        SimulatedLog.Table table = parameters.size() < 2 ? null : log.tables.get(String.valueOf(parameters.get(1)));
        return switch (view) {
            case "DUAL" ->
                row(
                        sql.contains("SYSTIMESTAMP")
                                ? OffsetDateTime.now(ZoneOffset.UTC)
                                : sql.contains("CON_ID") ? "3" : sql.contains("CON_NAME") ? "SHOP" : "C##CDC");
            case "V$DATABASE" ->
                sql.contains("CURRENT_SCN")
                        ? row(log.scn())
                        : rowIf(!sql.matches(".*WHERE (SUPPLEMENTAL_LOG_DATA_ALL|FORCE_LOGGING).*"), "1/1", "YES");
            case "GV$TRANSACTION" -> rows("", log.openTransactions());
            case "SESSION_PRIVS" ->
                rows(
                        "",
                        Stream.of("LOGMINING", "SELECT ANY TRANSACTION")
                                .filter(privilege -> !missing.contains(privilege))
                                .map(privilege -> new Object[] {privilege})
                                .toList());
            case "NLS_DATABASE_PARAMETERS" -> rows("", List.of(new Object[] {873}, new Object[] {2000}));
            case "V$ARCHIVE_DEST_STATUS" -> rows("STATUS TYPE", List.<Object[]>of(new Object[] {"VALID", "LOCAL"}));
            case "V$THREAD" ->
                rows(
                        "THREAD# STATUS ENABLED SEQUENCE# ENABLE_CHANGE# CHECKPOINT_CHANGE# LAST_REDO_CHANGE#",
                        List.<Object[]>of(new Object[] {1, "OPEN", "PUBLIC", 1, 1, 1, log.scn()}));
            case "V$LOG" -> row(sql.contains("FIRST_CHANGE#") ? firstScn : sql.contains("BYTES") ? 1 << 30 : 1);
            case "V$LOGFILE" ->
                row("redo1.log", firstScn, Long.MAX_VALUE, "NO", "CURRENT", "ONLINE", 1, "NO", "NO", 1, 1 << 30);
            case "V$LOGMNR_LOGS", "V$STATNAME", "V$ARCHIVED_LOG" -> rowIf(false);
            case "V$LOGMNR_CONTENTS" ->
                rows(
                        "",
                        log.contents(
                                Long.parseLong((String) parameters.get(0)),
                                Long.parseLong((String) parameters.get(1)),
                                sql.contains(",9,")));
            case "ALL_CONSTRAINTS" -> rowIf(false);
            case "ALL_LOG_GROUPS" -> rowIf(table != null && table.logsAllColumns, 1);
            case "ALL_TABLES" ->
                rows(
                        "",
                        log.tables.keySet().stream()
                                .filter(name -> parameters.isEmpty())
                                .map(name -> new Object[] {"PUBLIC", name})
                                .toList());
            case "ALL_OBJECTS" ->
                sql.contains("SCN_TO_TIMESTAMP")
                        ? rowIf(table.altered > (Long) parameters.get(2), 1)
                        : sql.contains("DBMS_LOGMNR") ? row(1) : objects(parameters);
            case "ALL_TAB_COLUMNS", "ALL_TAB_COLS" -> {
                PreparedStatement columns = real.prepareStatement(COLUMNS);
                columns.setObject(1, parameters.get(0));
                columns.setObject(2, parameters.get(1));
                synchronized (log) {
                    yield columns.executeQuery();
                }
            }
            default -> throw new SQLException("Not simulated: " + sql);
        };
    }

    private ResultSet objects(List<Object> parameters) {
        List<Object[]> objects = new ArrayList<>();
        log.tables.forEach((name, table) -> {
            if (parameters.size() == 1 || parameters.get(1).equals(name)) {
                objects.add(
                        new Object[] {name, table.object, LocalDateTime.ofEpochSecond(table.altered, 0, ZoneOffset.UTC)
                        });
            }
        });
        return rows("", objects);
    }
}
