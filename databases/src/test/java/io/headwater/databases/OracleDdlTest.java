package io.headwater.databases;

import static org.assertj.core.api.Assertions.assertThat;

import io.debezium.connector.oracle.antlr.OracleDdlParser;
import io.debezium.relational.Table;
import io.debezium.relational.Tables;
import io.headwater.schematypes.Column;
import io.headwater.schematypes.ColumnType;
import io.headwater.schematypes.ColumnType.Decimal;
import io.headwater.schematypes.Evolution;
import io.headwater.schematypes.Step;
import io.headwater.schematypes.TableSchema;
import java.math.BigDecimal;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;

/** Oracle's DDL, as far as Debezium's grammar and H2 can tell. Neither knows what Oracle would allow. */
class OracleDdlTest {
    private static final Column ID = Column.of("ID", ColumnType.INTEGER);
    private static final TableSchema BEFORE = TableSchema.of(
            "T",
            1,
            ID,
            Column.of("NOTE", ColumnType.varchar(5)).withNullable(false),
            Column.of("N", new Decimal(4, 2)),
            Column.of("OLD", ColumnType.DATE));

    private final Tables tables = new Tables();
    private final OracleDdlParser parser = new OracleDdlParser();

    @Test
    void theGrammarReadsEveryTypeAsItWasMeant() throws SQLException {
        try (Site site = Site.oracleStandIn()) {
            for (ColumnType type : TypeTableTest.TYPES) {
                TableSchema table = site.design(TableSchema.of("T", 1, Column.of("size", type), Column.of("_v", type)));
                tables.clear();
                parser.parse(site.dialect().createTable(table) + ";", tables);
                assertThat(parsed().primaryKeyColumnNames()).containsExactly("size");
                assertThat(parsed().columnWithName("size").typeName()).doesNotContain("LOB", "ZONE");
                assertThat(parsed().columnWithName("_v").typeName().replaceAll("\\(.*?\\)", ""))
                        .isEqualTo(table.columns().get(1).typeText().replaceAll("\\(.*?\\)", ""));
            }
        }
    }

    @Test
    void aPlanEndsInTheWantedTableWithItsValues() throws SQLException {
        try (Site site = Site.oracleStandIn()) {
            TableSchema from = filled(site);
            parser.parse(site.dialect().createTable(from) + ";", tables);
            TableSchema to = site.design(TableSchema.of(
                    "T",
                    1,
                    ID.withType(ColumnType.BIGINT, null),
                    Column.of("NOTE", ColumnType.TEXT).withNullable(false),
                    Column.of("N", new Decimal(8, 4)).withName("SELECT").withNullable(false),
                    Column.of("NEW", ColumnType.REAL)));
            for (Step step : Evolution.plan(from, to)) {
                for (String sql : site.dialect().alterTable(site.connection(), from.name(), step)) {
                    Sql.execute(site.connection(), sql);
                    parser.parse(sql + ";", tables);
                }
            }
            assertThat(parsed().columns().stream().map(column -> column.name() + " " + column.typeName()))
                    .containsExactlyInAnyOrder("ID NUMBER", "NOTE CLOB", "SELECT NUMBER", "NEW BINARY_FLOAT");
            assertThat(Arrays.toString(site.read(to, "").get(0))).isEqualTo("[1, kept, 1.2500, null]");
        }
    }

    @Test
    void aChangeToALargeObjectCanStopAnywhereAndRunAgain() throws SQLException {
        for (int done = 0; done <= 5; done++) {
            try (Site site = Site.oracleStandIn()) {
                TableSchema from = filled(site);
                TableSchema to = from.map(
                        column -> column.name().equals("NOTE") ? column.withType(ColumnType.TEXT, "CLOB") : column);
                Step widen = Evolution.plan(from, to).get(0);
                List<String> statements =
                        new ArrayList<>(site.dialect().alterTable(site.connection(), from.name(), widen));
                for (String sql : statements.subList(0, done)) {
                    Sql.execute(site.connection(), sql);
                }
                for (String sql : site.dialect().alterTable(site.connection(), from.name(), widen)) {
                    Sql.execute(site.connection(), sql);
                }
                assertThat(Arrays.toString(site.read(to, "").get(0))).isEqualTo("[1, kept, 1.25, null]");
                assertThat(Sql.nullability(site.connection(), "T")).hasSize(4).containsEntry("NOTE", false);
            }
        }
    }

    private static TableSchema filled(Site site) throws SQLException {
        TableSchema table = site.create(BEFORE);
        site.insert(
                table, List.<@Nullable Object[]>of(new @Nullable Object[] {1L, "kept", new BigDecimal("1.25"), null}));
        return table;
    }

    private Table parsed() {
        return tables.forTable(tables.tableIds().iterator().next());
    }
}
