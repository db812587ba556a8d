package io.headwater.databases;

import io.headwater.databases.oracle.OracleDialect;
import io.headwater.schematypes.Column;
import io.headwater.schematypes.TableName;
import io.headwater.schematypes.TableSchema;
import io.headwater.schematypes.Values;
import io.headwater.testing.Scratch;
import io.headwater.testing.TestDatabase;
import io.headwater.testing.TestEngine;
import java.math.BigDecimal;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One database, used through its dialect as a producer or a loader would. */
record Site(TestDatabase sql, Dialect dialect, Connection connection) implements AutoCloseable {
    static Site of(TestDatabase sql) throws SQLException {
        Database database = new Database("test", sql.url(), sql.user().isEmpty() ? null : sql.user(), null);
        return new Site(sql, database.dialect(), database.connect());
    }

    /** An empty database of each engine. Oracle is a server only if the environment names one. */
    static List<Site> targets() throws SQLException {
        List<Site> sites = new ArrayList<>();
        for (TestEngine engine : TestEngine.values()) {
            sites.add(of(engine.target()));
        }
        sites.add(of(new TestDatabase("jdbc:h2:mem:" + Scratch.name("db"), "sa")));
        String oracle = System.getenv("HEADWATER_TEST_ORACLE_URL");
        sites.add(oracle == null ? oracleStandIn() : of(new TestDatabase(oracle, "")));
        return sites;
    }

    static Site oracleStandIn() throws SQLException {
        TestDatabase h2 = new TestDatabase("jdbc:h2:mem:" + Scratch.name("db") + ";MODE=Oracle", "sa");
        return new Site(h2, new OracleDialect(), h2.connect());
    }

    /** A stand-in lacks its engine's catalog. */
    boolean isReal() {
        return sql.url().startsWith(dialect.urlPrefix());
    }

    TableSchema describe(String table) throws SQLException {
        return dialect.describe(connection, new TableName(connection.getSchema(), table));
    }

    TableSchema design(TableSchema source) throws SQLException {
        boolean same = dialect.engine().equals(source.engine());
        List<Column> columns = source.columns().stream()
                .map(column -> same ? column : column.withType(column.type(), dialect.nativeType(column.type())))
                .toList();
        TableName name = new TableName(connection.getSchema(), source.name().table());
        return dialect.fit(new TableSchema(name, dialect.engine(), columns, source.key()));
    }

    TableSchema create(TableSchema source) throws SQLException {
        TableSchema table = design(source);
        if (isReal() && !dialect.layout(connection, table.name()).isEmpty()) {
            Sql.execute(connection, "DROP TABLE " + dialect.quote(table.name()));
        }
        for (String statement : dialect.prepareTypes(connection, table)) {
            Sql.execute(connection, statement);
        }
        Sql.execute(connection, dialect.createTable(table));
        return table;
    }

    void insert(TableSchema table, List<@Nullable Object[]> rows) throws SQLException {
        try (TableWriter writer = dialect.writer(connection, table)) {
            writer.insert(rows);
        }
    }

    List<@Nullable Object[]> read(TableSchema table, String where) throws SQLException {
        String select = "SELECT " + dialect.names(table.columns()) + " FROM " + dialect.quote(table.name()) + where
                + " ORDER BY " + dialect.names(table.keyColumns());
        List<@Nullable Object[]> all = new ArrayList<>();
        try (Rows rows = dialect.query(connection, table.columns(), select)) {
            for (@Nullable Object[] row = rows.next(); row != null; row = rows.next()) {
                all.add(row);
            }
        }
        return all;
    }

    /** Each value with its class, and decimals without trailing zeros. */
    static List<String> texts(List<@Nullable Object[]> rows) {
        return rows.stream()
                .flatMap(Arrays::stream)
                .map(value -> value instanceof BigDecimal decimal ? decimal.stripTrailingZeros() : value)
                .map(value -> value == null ? "NULL" : value.getClass().getSimpleName() + " " + Values.text(value))
                .toList();
    }

    @Override
    public String toString() {
        return dialect.engine();
    }

    @Override
    public void close() throws SQLException {
        connection.close();
    }
}
