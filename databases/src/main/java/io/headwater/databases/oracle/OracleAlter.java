package io.headwater.databases.oracle;

import io.headwater.databases.Dialect;
import io.headwater.databases.Sql;
import io.headwater.schematypes.Column;
import io.headwater.schematypes.Step;
import io.headwater.schematypes.TableName;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** Changes a column. DDL commits, so the statements are chosen by how the table is now, and a step can be run again. */
final class OracleAlter {
    private static final String ASIDE = "__RETYPING";

    private final Dialect dialect;
    private final TableName table;
    private final String alter;
    private final Map<String, Boolean> nullable;
    private final List<String> key;

    OracleAlter(Dialect dialect, Connection connection, TableName table) throws SQLException {
        this.dialect = dialect;
        this.table = table;
        this.alter = "ALTER TABLE " + dialect.quote(table) + " ";
        this.nullable = Sql.nullability(connection, dialect.quote(table));
        this.key = Sql.primaryKey(connection, table).columns();
    }

    /** Restating what a column is already is an error. */
    List<String> setNullable(Column column) {
        return Boolean.valueOf(column.nullable()).equals(nullable.get(column.name()))
                ? List.of()
                : List.of(nullability(column));
    }

    /**
     * Only within one kind of type can a column that has values be modified, and never to or from a large object.
     *
     * @param filled false for a {@link Step.Retype}, whose table is empty
     */
    List<String> retype(Column from, Column to, boolean filled) {
        String name = dialect.quote(to.name());
        String aside = dialect.quote(ASIDE);
        boolean large = OracleTypes.isLarge(from.typeText()) || OracleTypes.isLarge(to.typeText());
        boolean sameKind = OracleTypes.parse(from.typeText())
                .name()
                .equals(OracleTypes.parse(to.typeText()).name());
        List<String> statements = new ArrayList<>();
        if (nullable.containsKey(ASIDE) && nullable.containsKey(to.name())) {
            statements.add(alter + "DROP COLUMN " + aside);
        }
        if (nullable.containsKey(to.name())) {
            if (key.contains(to.name()) || (!large && (sameKind || !filled))) {
                statements.add(alter + dialect.setType(to));
                return statements;
            }
            statements.add(alter + "ADD (" + aside + " " + to.typeText() + ")");
            if (filled) {
                statements.add("UPDATE " + dialect.quote(table) + " SET " + aside + " = " + name);
            }
            statements.add(alter + "DROP COLUMN " + name);
        }
        statements.add(alter + "RENAME COLUMN " + aside + " TO " + name);
        if (!to.nullable()) {
            statements.add(nullability(to));
        }
        if (to.comment() != null) {
            statements.add(dialect.comment(table, to));
        }
        return statements;
    }

    private String nullability(Column column) {
        return alter + "MODIFY (" + dialect.quote(column.name()) + (column.nullable() ? " NULL)" : " NOT NULL)");
    }
}
