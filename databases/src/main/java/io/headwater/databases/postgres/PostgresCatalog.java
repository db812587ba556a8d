package io.headwater.databases.postgres;

import io.headwater.databases.Sql;
import io.headwater.databases.UnsupportedTypeException;
import io.headwater.schematypes.Column;
import io.headwater.schematypes.ColumnType;
import io.headwater.schematypes.HeadwaterException;
import io.headwater.schematypes.TableName;
import io.headwater.schematypes.TableSchema;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Reads tables from PostgreSQL's catalog. A column's id is its attribute number. */
public final class PostgresCatalog {
    public static final String ENGINE = "postgresql";

    /** Of {@code pg_class c} and {@code pg_namespace n}: the tables that users made, without their partitions. */
    public static final String USER_TABLES = """
            c.relkind IN ('r', 'p') AND NOT c.relispartition AND c.relpersistence <> 't'
              AND n.nspname NOT IN ('pg_catalog', 'information_schema')""";

    /** Spells the type of {@code a.atttypid} and {@code a.atttypmod}; for a domain, the type that it rests on. */
    public static final String BASE_TYPE = """
            (WITH RECURSIVE chain(id, modifier, depth) AS (
               SELECT a.atttypid, a.atttypmod, 0
               UNION ALL
               SELECT t.typbasetype, t.typtypmod, depth + 1
               FROM chain JOIN pg_type t ON t.oid = id AND t.typtype = 'd')
             SELECT format_type(id, modifier) FROM chain ORDER BY depth DESC LIMIT 1)""";

    /** The key is the replica identity's index where that is set, since the log names rows by it. */
    private static final String COLUMNS = "SELECT a.attnum, a.attname, " + BASE_TYPE + """
            , a.attnotnull, pg_get_expr(d.adbin, d.adrelid), col_description(c.oid, a.attnum),
              array_position((i.indkey::int2[])[0:i.indnkeyatts - 1], a.attnum)
            FROM pg_class c
            JOIN pg_namespace n ON n.oid = c.relnamespace
            JOIN pg_attribute a ON a.attrelid = c.oid AND a.attnum > 0 AND NOT a.attisdropped
            LEFT JOIN pg_attrdef d ON d.adrelid = c.oid AND d.adnum = a.attnum AND a.attgenerated = ''
            LEFT JOIN pg_index i ON i.indrelid = c.oid
              AND CASE c.relreplident WHEN 'i' THEN i.indisreplident ELSE i.indisprimary END
            WHERE n.nspname = ? AND c.relname = ?
            ORDER BY a.attnum""";

    /** A column as the catalog has it. {@code keyPosition} is 0 outside the key. */
    private record Attribute(
            String id,
            String name,
            String type,
            boolean notNull,
            @Nullable String sqlDefault,
            @Nullable String comment,
            int keyPosition) {}

    private PostgresCatalog() {}

    /** Refuses a table that is missing or has a type that is not supported, naming each. */
    public static TableSchema describe(Connection connection, TableName table) throws SQLException {
        List<Attribute> attributes = Sql.list(
                connection,
                COLUMNS,
                row -> new Attribute(
                        row.getString(1),
                        row.getString(2),
                        row.getString(3),
                        row.getBoolean(4),
                        row.getString(5),
                        row.getString(6),
                        row.getInt(7)),
                table.schema(),
                table.table());
        List<Column> columns = new ArrayList<>();
        List<String> refused = new ArrayList<>();
        for (Attribute a : attributes) {
            ColumnType type = PostgresTypes.logical(a.type);
            if (type == null) {
                refused.add(a.name + " (" + a.type + ")");
            } else {
                columns.add(new Column(a.id, a.name, type, !a.notNull, a.type, a.sqlDefault, a.comment));
            }
        }
        if (attributes.isEmpty()) {
            throw new HeadwaterException("Cannot read " + table + ": there is no such table, or it has no columns.");
        }
        if (!refused.isEmpty()) {
            throw new UnsupportedTypeException(table, refused);
        }
        List<String> key = attributes.stream()
                .filter(a -> a.keyPosition > 0)
                .sorted(Comparator.comparingInt(Attribute::keyPosition))
                .map(Attribute::id)
                .toList();
        return new TableSchema(table, ENGINE, columns, key);
    }
}
