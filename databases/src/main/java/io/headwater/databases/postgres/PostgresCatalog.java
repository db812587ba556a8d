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

    /** Changes when any enum or row type does. */
    public static final String TYPES_DIGEST = """
            (SELECT concat(count(*), ':', sum(x::text::int8)) FROM (
               SELECT xmin FROM pg_enum
               UNION ALL SELECT xmin FROM pg_attribute WHERE attrelid IN (SELECT oid FROM pg_class WHERE relkind = 'c')
             ) changes(x))""";

    /** The key is the replica identity's index where that is set, since the log names rows by it. */
    private static final String COLUMNS = """
            SELECT a.attnum, a.attname, format_type(a.atttypid, a.atttypmod),
              a.attnotnull, pg_get_expr(d.adbin, d.adrelid), col_description(c.oid, a.attnum),
              array_position((i.indkey::int2[])[0:i.indnkeyatts - 1], a.attnum), a.atttypid::int8, a.atttypmod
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

    /** The native types that have these oids and modifiers. */
    public static List<String> types(Connection connection, long[] oids, int[] modifiers) throws SQLException {
        return Sql.list(
                connection,
                "SELECT t, m, format_type(t::oid, m) FROM unnest(?::int8[], ?::int4[]) WITH ORDINALITY u(t, m, n) ORDER BY n",
                row -> UserTypes.spell(connection, row.getLong(1), row.getInt(2), row.getString(3)),
                oids,
                modifiers);
    }

    /** Refuses a table that is missing or has a type that is not supported, naming each. */
    public static TableSchema describe(Connection connection, TableName table) throws SQLException {
        List<Attribute> attributes = Sql.list(
                connection,
                COLUMNS,
                row -> new Attribute(
                        row.getString(1),
                        row.getString(2),
                        UserTypes.spell(connection, row.getLong(8), row.getInt(9), row.getString(3)),
                        row.getBoolean(4),
                        row.getString(5),
                        row.getString(6),
                        row.getInt(7)),
                table.schema(),
                table.table());
        List<Column> columns = new ArrayList<>();
        List<String> refused = new ArrayList<>();
        for (Attribute a : attributes) {
            ColumnType type = a.type.equals("money") ? money(connection) : PostgresTypes.logical(a.type);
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

    /** The server's locale says how many digits follow the point. */
    private static ColumnType money(Connection connection) throws SQLException {
        return new ColumnType.Decimal(19, Integer.parseInt(Sql.text(connection, "SELECT scale(0::money::numeric)")));
    }
}
