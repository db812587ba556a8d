package io.headwater.loaders;

import io.headwater.databases.Dialect;
import io.headwater.databases.Sql;
import io.headwater.schematypes.Column;
import io.headwater.schematypes.Evolution;
import io.headwater.schematypes.HeadwaterException;
import io.headwater.schematypes.TableName;
import io.headwater.schematypes.TableSchema;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** A loader's database: which of its tables belongs to which topic, and what it takes to begin one. */
record Target(LoaderSettings settings, Dialect dialect, TargetDesign design, Ledger ledger) {
    /**
     * How a table begins.
     *
     * @param table as it is once the statements have run
     */
    record Beginning(List<String> statements, TableSchema table) {}

    static Target of(LoaderSettings settings, Connection connection) throws SQLException {
        String schema = connection.getSchema();
        if (schema == null) {
            throw new HeadwaterException("Cannot load into " + settings.database()
                    + ": its user has no default schema. Create the one on its search path, and grant it.");
        }
        Dialect dialect = settings.database().dialect();
        return new Target(settings, dialect, new TargetDesign(settings, schema), new Ledger(dialect, schema));
    }

    /** The ledger's row for the table that the topic goes to under today's settings, unless that has been dropped. */
    Optional<Ledger.Entry> entry(Connection connection, String topic) throws SQLException {
        for (Ledger.Entry entry : ledger.ofTopic(connection, topic)) {
            LoadState state = entry.state();
            TableName name = state.table().name();
            if (name.equals(design.name(topic, state.source(), state.engine()))
                    && !dialect.layout(connection, name).isEmpty()) {
                return Optional.of(entry);
            }
        }
        return Optional.empty();
    }

    /** Plans a table for a topic that has none. One that is there is taken if it is empty and fits. */
    Beginning begin(Connection connection, String topic, TableSchema wanted) throws SQLException {
        TableName name = wanted.name();
        Map<String, String> layout = dialect.layout(connection, name);
        if (layout.isEmpty()) {
            List<String> statements = new ArrayList<>();
            if (!hasSchema(connection, name.schema())) {
                statements.add("CREATE SCHEMA " + dialect.quote(name.schema()));
            }
            statements.add(dialect.createTable(wanted));
            return new Beginning(statements, wanted);
        }
        String refusal = "Cannot load " + topic + " into " + name + ": ";
        String cure = " Drop the table, or name another with the loader's setting table.";
        Optional<Ledger.Entry> owner = ledger.exists(connection) ? ledger.ofTable(connection, name) : Optional.empty();
        if (owner.isPresent() && !owner.get().topic().equals(topic)) {
            throw new HeadwaterException(
                    refusal + "it mirrors the topic " + owner.get().topic() + "." + cure);
        }
        if (!isEmpty(connection, name)) {
            throw new HeadwaterException(refusal + "it holds rows that Headwater did not write." + cure);
        }
        List<String> key = wanted.keyColumns().stream().map(Column::name).toList();
        if (!Sql.primaryKey(connection, name).columns().equals(key)) {
            throw new HeadwaterException(refusal + "its primary key is not " + key + "." + cure);
        }
        List<Column> present = new ArrayList<>();
        for (Column column : wanted.columns()) {
            String type = layout.get(column.name());
            if (type != null) {
                present.add(adopt(column, type, refusal, cure));
            }
        }
        return new Beginning(List.of(), wanted.withColumns(present));
    }

    boolean isEmpty(Connection connection, TableName table) throws SQLException {
        return !Sql.any(connection, "SELECT 1 FROM " + dialect.quote(table));
    }

    /** A column that was changed by hand could round or misread values, and the database would not say so. */
    void verify(Connection connection, TableSchema table) throws SQLException {
        Map<String, String> layout = dialect.layout(connection, table.name());
        for (Column column : table.columns()) {
            String type = layout.get(column.name());
            if (!column.typeText().equals(type)) {
                throw new HeadwaterException("Cannot write to " + table.name() + ": its column " + column.name()
                        + (type == null ? " is gone" : " is now " + type) + ", and Headwater made it "
                        + column.typeText()
                        + ". Change it back, or drop the table to have it loaded again.");
            }
        }
    }

    private Column adopt(Column column, String type, String refusal, String cure) {
        if (type.equals(column.typeText())) {
            return column;
        }
        var logical = dialect.logicalType(type);
        if (logical == null
                || !(Evolution.widens(column.type(), logical) || Evolution.widens(logical, column.type()))) {
            throw new HeadwaterException(refusal + "its column " + column.name() + " is " + type
                    + ", and the records need " + column.typeText() + "." + cure);
        }
        return column.withType(logical, type);
    }

    private static boolean hasSchema(Connection connection, String schema) throws SQLException {
        try (ResultSet schemas = connection.getMetaData().getSchemas()) {
            while (schemas.next()) {
                if (schemas.getString(1).equals(schema)) {
                    return true;
                }
            }
            return false;
        }
    }
}
