package io.headwater.feeds;

import io.headwater.schematypes.Column;
import io.headwater.schematypes.Evolution;
import io.headwater.schematypes.Step;
import io.headwater.schematypes.TableName;
import io.headwater.schematypes.TableSchema;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Spells a change of schema in standard SQL, with the source's own types. */
final class Ddl {
    private Ddl() {}

    /** Empty if the columns and the key are as they were. */
    static String alter(TableSchema from, TableSchema to) {
        return Evolution.plan(from, to).stream()
                .map(step -> "ALTER TABLE " + name(to.name()) + " " + action(step))
                .collect(Collectors.joining(";\n"));
    }

    /** For a table whose earlier schema is no longer known. */
    static String create(TableSchema table) {
        Stream<String> columns =
                table.columns().stream().map(column -> declared(column) + (column.nullable() ? "" : " NOT NULL"));
        Stream<String> key = table.key().isEmpty() ? Stream.of() : Stream.of(key(table.keyColumns()));
        return "CREATE TABLE IF NOT EXISTS " + name(table.name())
                + Stream.concat(columns, key).collect(Collectors.joining(", ", " (", ")"));
    }

    private static String action(Step step) {
        if (step instanceof Step.Add add) {
            return "ADD COLUMN " + declared(add.column());
        } else if (step instanceof Step.Drop drop) {
            return "DROP COLUMN " + quoted(drop.column().name());
        } else if (step instanceof Step.Rename rename) {
            return "RENAME COLUMN " + quoted(rename.column().name()) + " TO " + quoted(rename.newName());
        } else if (step instanceof Step.Widen widen) {
            return retype(widen.to());
        } else if (step instanceof Step.Retype retype) {
            return retype(retype.to());
        } else if (step instanceof Step.SetNullable set) {
            return "ALTER COLUMN " + quoted(set.column().name()) + (set.column().nullable() ? " DROP" : " SET")
                    + " NOT NULL";
        } else if (step instanceof Step.SetKey set) {
            return "ADD " + key(set.columns());
        }
        return "DROP PRIMARY KEY";
    }

    private static String retype(Column column) {
        return "ALTER COLUMN " + quoted(column.name()) + " SET DATA TYPE " + column.typeText();
    }

    private static String declared(Column column) {
        return quoted(column.name()) + " " + column.typeText();
    }

    private static String key(List<Column> columns) {
        return columns.stream()
                .map(column -> quoted(column.name()))
                .collect(Collectors.joining(", ", "PRIMARY KEY (", ")"));
    }

    private static String name(TableName table) {
        return (table.schema().isEmpty() ? "" : quoted(table.schema()) + ".") + quoted(table.table());
    }

    private static String quoted(String name) {
        return '"' + name.replace("\"", "\"\"") + '"';
    }
}
