package io.headwater.databases.h2;

import io.headwater.databases.Address;
import io.headwater.databases.Dialect;
import io.headwater.databases.Rows;
import io.headwater.databases.Sql;
import io.headwater.databases.TableWriter;
import io.headwater.databases.UnsupportedTypeException;
import io.headwater.schematypes.Column;
import io.headwater.schematypes.ColumnType;
import io.headwater.schematypes.HeadwaterException;
import io.headwater.schematypes.TableName;
import io.headwater.schematypes.TableSchema;
import io.headwater.schematypes.Values;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Properties;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** H2. Its catalog gives a column nothing that outlasts a rename, so a column's id is its name. */
public final class H2Dialect implements Dialect {
    private static final Pattern URL = Pattern.compile(
            "jdbc:h2:(?:(?:tcp|ssl)://([\\w.-]+)(?::(\\d{1,5}))?/)?(?:[^;@]*[:/\\\\])?([^;@:/\\\\]+)(?:;.*)?");
    private static final String COLUMNS = "SELECT * FROM INFORMATION_SCHEMA.COLUMNS"
            + " WHERE TABLE_SCHEMA = ? AND TABLE_NAME = ? ORDER BY ORDINAL_POSITION";

    @Override
    public String engine() {
        return "h2";
    }

    @Override
    public String urlPrefix() {
        return "jdbc:h2:";
    }

    @Override
    public Address address(String url) {
        Matcher parts = URL.matcher(url);
        if (!parts.matches()) {
            throw new HeadwaterException(
                    "expected jdbc:h2:mem:name, jdbc:h2:/path/name or jdbc:h2:tcp://host:port/name.");
        }
        int port = parts.group(2) != null ? Integer.parseInt(parts.group(2)) : parts.group(1) == null ? 0 : 9092;
        return new Address("h2", Objects.requireNonNullElse(parts.group(1), "localhost"), port, parts.group(3));
    }

    @Override
    public Connection connect(String url, Properties properties) throws SQLException {
        return org.h2.Driver.load().connect(url, properties);
    }

    @Override
    public String fold(String name) {
        return name.toUpperCase(Locale.ROOT);
    }

    @Override
    public int maxNameBytes() {
        return 256;
    }

    @Override
    public @Nullable ColumnType logicalType(String nativeType) {
        return H2Types.logical(nativeType);
    }

    @Override
    public @Nullable String nativeType(ColumnType type) {
        return H2Types.nativeType(type);
    }

    @Override
    public String literal(Column column, Object value) {
        String text = "'" + Values.text(value).replace("'", "''") + "'";
        return "CAST(" + (value instanceof byte[] ? "X" : "") + text + " AS " + column.typeText() + ")";
    }

    @Override
    public List<TableName> tables(Connection connection) throws SQLException {
        return Sql.list(
                connection,
                "SELECT TABLE_SCHEMA, TABLE_NAME FROM INFORMATION_SCHEMA.TABLES"
                        + " WHERE TABLE_TYPE = 'BASE TABLE' AND TABLE_SCHEMA <> 'INFORMATION_SCHEMA'"
                        // While H2 alters a table, its new copy is in the catalog beside it.
                        + " AND NOT REGEXP_LIKE(TABLE_NAME, '_COPY_[0-9]+_[0-9]+$')",
                row -> new TableName(row.getString(1), row.getString(2)));
    }

    @Override
    public TableSchema describe(Connection connection, TableName table) throws SQLException {
        List<String> refused = new ArrayList<>();
        List<Column> columns =
                Sql.list(connection, COLUMNS, row -> column(row, refused), table.schema(), table.table());
        if (columns.isEmpty()) {
            throw new HeadwaterException("Cannot read " + table + ": there is no such table, or it has no columns.");
        }
        if (!refused.isEmpty()) {
            throw new UnsupportedTypeException(table, refused);
        }
        return new TableSchema(
                table, engine(), columns, Sql.primaryKey(connection, table).columns());
    }

    @Override
    public Map<String, String> layout(Connection connection, TableName table) throws SQLException {
        Map<String, String> layout = new LinkedHashMap<>();
        Sql.list(
                        connection,
                        COLUMNS,
                        row -> Map.entry(row.getString("COLUMN_NAME"), H2Types.spell(row)),
                        table.schema(),
                        table.table())
                .forEach(column -> layout.put(column.getKey(), column.getValue()));
        return layout;
    }

    @Override
    public boolean transactionalDdl() {
        return false;
    }

    @Override
    public Rows query(Connection connection, List<Column> columns, String select) throws SQLException {
        Statement statement = connection.createStatement();
        statement.setEscapeProcessing(false);
        ResultSet result = statement.executeQuery(select);
        return new Rows() {
            @Override
            public @Nullable Object @Nullable [] next() throws SQLException {
                if (!result.next()) {
                    return null;
                }
                @Nullable Object[] row = new Object[columns.size()];
                for (int i = 0; i < row.length; i++) {
                    row[i] = result.getObject(i + 1, columns.get(i).type().valueClass());
                }
                return row;
            }

            @Override
            public void close() throws SQLException {
                statement.close();
            }
        };
    }

    @Override
    public TableWriter writer(Connection connection, TableSchema table) {
        return new H2Writer(this, connection, table);
    }

    private static Column column(ResultSet row, List<String> refused) throws SQLException {
        String name = row.getString("COLUMN_NAME");
        String spelled = H2Types.spell(row);
        ColumnType type = H2Types.logical(spelled);
        if (type == null) {
            refused.add(name + " (" + spelled + ")");
        }
        return new Column(
                name,
                name,
                Objects.requireNonNullElse(type, ColumnType.TEXT),
                row.getString("IS_NULLABLE").equals("YES"),
                spelled,
                row.getString("COLUMN_DEFAULT"),
                row.getString("REMARKS"));
    }
}
