package io.headwater.databases;

import io.headwater.schematypes.Column;
import io.headwater.schematypes.ColumnType;
import io.headwater.schematypes.HeadwaterException;
import io.headwater.schematypes.TableName;
import io.headwater.schematypes.TableSchema;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Tables from a catalog that gives a column nothing which outlasts a rename, so that its id is its name. */
public final class Catalogs {
    private Catalogs() {}

    /** Takes any type, since a target's layout may have one that a source could not. */
    public static Column column(
            Dialect dialect,
            String name,
            String type,
            boolean nullable,
            @Nullable String sqlDefault,
            @Nullable String comment) {
        ColumnType logical = Objects.requireNonNullElse(dialect.logicalType(type), ColumnType.TEXT);
        return new Column(name, name, logical, nullable, type, sqlDefault, "".equals(comment) ? null : comment);
    }

    /** As {@link Dialect#describe} gives it. */
    public static TableSchema table(Dialect dialect, Connection connection, TableName table, List<Column> columns)
            throws SQLException {
        if (columns.isEmpty()) {
            throw new HeadwaterException("Cannot read " + table + ": there is no such table, or no grant to see it.");
        }
        List<String> refused = columns.stream()
                .filter(column -> dialect.logicalType(column.typeText()) == null)
                .map(column -> column.name() + " (" + column.typeText() + ")")
                .toList();
        if (!refused.isEmpty()) {
            throw new UnsupportedTypeException(table, refused);
        }
        return new TableSchema(
                table,
                dialect.engine(),
                columns,
                Sql.primaryKey(connection, table).columns());
    }

    /** As {@link Dialect#layout} gives it. */
    public static Map<String, String> layout(List<Column> columns) {
        Map<String, String> layout = new LinkedHashMap<>();
        columns.forEach(column -> layout.put(column.name(), column.typeText()));
        return layout;
    }
}
