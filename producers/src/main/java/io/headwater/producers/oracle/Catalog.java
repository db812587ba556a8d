package io.headwater.producers.oracle;

import io.headwater.databases.Sql;
import io.headwater.producers.TableSelection;
import io.headwater.producers.oracle.Definition.Stamp;
import io.headwater.schematypes.Column;
import io.headwater.schematypes.HeadwaterException;
import io.headwater.schematypes.TableName;
import io.headwater.schematypes.TableSchema;
import java.nio.charset.StandardCharsets;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.LocalDateTime;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Reads tables' definitions, and refuses a table whose changes LogMiner would not show whole. */
record Catalog(Server server, TableSelection selection) {
    /** LogMiner passes over a table if its name, or a column's, is longer. */
    private static final int LONGEST_NAME = 30;

    /** A longer string is stored as a large object. */
    private static final int LONGEST_INLINE = 4000;

    private static final Pattern LARGE = Pattern.compile("N?CLOB|BLOB|XMLTYPE|LONG.*|UROWID");
    private static final String STAMPS = "SELECT OBJECT_NAME, OBJECT_ID, LAST_DDL_TIME FROM ALL_OBJECTS"
            + " WHERE OBJECT_TYPE = 'TABLE' AND OWNER = ?";
    private static final String WHERE = " WHERE OWNER = ? AND TABLE_NAME = ?";

    /**
     * A table as it is now.
     *
     * @param scn no DDL lies between this and the reading, or else the log shows it after this
     */
    record Found(TableSchema schema, Definition definition, long scn, long estimate) {}

    private record Stored(String name, boolean inPlace, boolean outsideLog) {}

    /** Those of the tables that exist. */
    Map<TableName, Stamp> stamps(Collection<TableName> tables) throws SQLException {
        Map<TableName, Stamp> stamps = new HashMap<>();
        for (String owner : tables.stream().map(TableName::schema).distinct().toList()) {
            Sql.list(server.connection(), STAMPS, row -> Map.entry(row.getString(1), stamp(row)), owner)
                    .forEach(entry -> stamps.put(new TableName(owner, entry.getKey()), entry.getValue()));
        }
        stamps.keySet().retainAll(new HashSet<>(tables));
        return stamps;
    }

    /** Empty if there is no such table. */
    Optional<Found> find(TableName table) throws SQLException {
        long scn = server.scn();
        List<Stamp> stamp = list(STAMPS + " AND OBJECT_NAME = ?", Catalog::stamp, table);
        if (stamp.isEmpty()) {
            return Optional.empty();
        }
        TableSchema schema = server.dialect().describe(server.connection(), table);
        List<Stored> stored = list(
                "SELECT COLUMN_NAME, SEGMENT_COLUMN_ID, INTERNAL_COLUMN_ID, VIRTUAL_COLUMN, DATA_LENGTH FROM ALL_TAB_COLS"
                        + WHERE + " ORDER BY INTERNAL_COLUMN_ID",
                row -> new Stored(
                        row.getString(1),
                        row.getInt(2) == row.getInt(3),
                        row.getString(4).equals("YES") || row.getInt(5) > LONGEST_INLINE),
                table);
        boolean reread = schema.columns().stream()
                        .anyMatch(column -> LARGE.matcher(column.typeText()).matches())
                || stored.stream().anyMatch(column -> column.outsideLog && schema.indexOfName(column.name) >= 0)
                || any("ALL_TABLES", "IOT_TYPE = 'IOT'", table)
                || any("ALL_CONSTRAINTS", "CONSTRAINT_TYPE = 'P' AND DEFERRABLE = 'DEFERRABLE'", table);
        List<String> problems = problems(schema, reread, scn);
        if (!problems.isEmpty()) {
            throw new HeadwaterException("Cannot capture " + table + ". " + String.join(" ", problems));
        }
        List<String> numbered =
                stored.stream().takeWhile(Stored::inPlace).map(Stored::name).toList();
        long estimate = list("SELECT NUM_ROWS FROM ALL_TABLES" + WHERE, row -> row.getLong(1), table).stream()
                .findAny()
                .orElse(0L);
        return Optional.of(new Found(schema, new Definition(stamp.get(0), numbered, reread), scn, estimate));
    }

    private List<String> problems(TableSchema schema, boolean reread, long scn) throws SQLException {
        TableName table = schema.name();
        Connection connection = server.connection();
        String quoted = server.dialect().quote(table);
        List<String> problems = new ArrayList<>();
        Stream.concat(Stream.of(table.table()), schema.columns().stream().map(Column::name))
                .filter(name -> name.getBytes(StandardCharsets.UTF_8).length > LONGEST_NAME)
                .forEach(name -> problems.add("The name " + name + " has over " + LONGEST_NAME
                        + " characters, so LogMiner would skip the table. Shorten it, or poll the table."));
        schema.columns().stream()
                .filter(column -> column.typeText().equals("JSON"))
                .forEach(column -> problems.add("LogMiner does not read the type " + column.typeText() + " of "
                        + column.name() + ". Poll the table."));
        if (reread
                && selection
                        .optionsOf(table, connection.getSchema())
                        .keyColumns(schema)
                        .isEmpty()) {
            problems.add("Its large or virtual columns are not in the log, and it has no key to read them by."
                    + " Give it a primary key, or name a key in its entry under tables.");
        }
        if (!any("ALL_LOG_GROUPS", "LOG_GROUP_TYPE = 'ALL COLUMN LOGGING'", table)
                && !Sql.any(connection, "SELECT 1 FROM V$DATABASE WHERE SUPPLEMENTAL_LOG_DATA_ALL = 'YES'")) {
            problems.add("The log does not hold its whole rows. Run: ALTER TABLE " + quoted
                    + " ADD SUPPLEMENTAL LOG DATA (ALL) COLUMNS;");
        }
        if (any("ALL_TABLES", "LOGGING = 'NO'", table)
                && !Sql.any(connection, "SELECT 1 FROM V$DATABASE WHERE FORCE_LOGGING <> 'NO'")) {
            problems.add("Direct loads into it are not logged. Run: ALTER TABLE " + quoted + " LOGGING;");
        }
        if (!Readiness.allows(connection, server.asOf(table, scn))) {
            problems.add("It may not be read as of an SCN. Run: GRANT SELECT, FLASHBACK ON " + quoted + " TO "
                    + server.dialect().quote(server.user()) + ";");
        }
        return problems;
    }

    private boolean any(String view, String condition, TableName table) throws SQLException {
        return !list("SELECT 1 FROM " + view + WHERE + " AND " + condition, row -> true, table)
                .isEmpty();
    }

    private <T> List<T> list(String sql, Sql.Reader<T> reader, TableName table) throws SQLException {
        return Sql.list(server.connection(), sql, reader, table.schema(), table.table());
    }

    private static Stamp stamp(ResultSet row) throws SQLException {
        return new Stamp(row.getLong(2), row.getObject(3, LocalDateTime.class).toString());
    }
}
