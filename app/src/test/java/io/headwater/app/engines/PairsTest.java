package io.headwater.app.engines;

import static io.headwater.testing.TestEngine.MARIADB;
import static io.headwater.testing.TestEngine.POSTGRESQL;
import static org.assertj.core.api.Assertions.assertThat;

import io.headwater.app.Rig;
import io.headwater.databases.Database;
import io.headwater.databases.Dialect;
import io.headwater.databases.Rows;
import io.headwater.schematypes.Column;
import io.headwater.schematypes.TableName;
import io.headwater.schematypes.TableSchema;
import io.headwater.schematypes.Values;
import io.headwater.testing.TestDatabase;
import io.headwater.testing.TestEngine;
import io.headwater.testing.TestEngine.TypeCase;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** Each source through Kafka into each target. The dialects' own contract lists the values that a target refuses. */
class PairsTest {
    /** Values that only their own family of engines has. */
    private static final String NATIVE_ONLY = ".*(_nan|_inf|_bc|_huge|_zero|_zero_nn|_part0)|bounded_arr|nul_char";

    private static final int ROWS = 4;

    @TempDir
    Path folder;

    static Stream<Arguments> pairs() {
        return Arrays.stream(TestEngine.values())
                .flatMap(from -> Arrays.stream(TestEngine.values()).map(to -> Arguments.of(from, to)));
    }

    @ParameterizedTest
    @MethodSource("pairs")
    void theTargetEqualsTheSourceAfterItsSnapshotAndItsChanges(TestEngine from, TestEngine to) throws SQLException {
        List<TypeCase> cases = from.cases().stream()
                .filter(type -> (from == POSTGRESQL) == (to == POSTGRESQL)
                        || !type.name().matches(NATIVE_ONLY))
                .toList();
        try (Rig rig = new Rig(folder, from.source(), to.target())) {
            boolean postgres = from == POSTGRESQL;
            rig.source.execute(
                    cases.stream()
                            .map(type -> "c_" + type.name() + " " + type.type())
                            .collect(Collectors.joining(", ", "CREATE TABLE t (id int PRIMARY KEY, ", ")")),
                    insert(cases, 0),
                    "CREATE TABLE e (id int PRIMARY KEY, s varchar(3) NOT NULL, n decimal(4,2), r varchar(5), gone int, k int NOT NULL"
                            + (postgres ? "); COMMENT ON COLUMN e.k IS 'it''s kept'" : " COMMENT 'it''s kept')"),
                    "INSERT INTO e VALUES (1, 'abc', 1.25, 'x', 1, 1), (2, '', NULL, '7', 2, 2)");
            rig.catchUp();
            assertEqual(rig, "t");
            assertEqual(rig, "e");

            rig.source.execute(
                    insert(cases, ROWS),
                    "UPDATE t SET id = id + 100 WHERE id < 2",
                    "DELETE FROM t WHERE id = 2",
                    postgres
                            ? "ALTER TABLE e ALTER id TYPE bigint, ALTER s TYPE text, ALTER s DROP NOT NULL, ALTER n TYPE decimal(8,4), ALTER r TYPE int USING length(r)"
                            : "UPDATE e SET r = '1'",
                    postgres
                            ? "SELECT 1"
                            : "ALTER TABLE e MODIFY id bigint, MODIFY s text, MODIFY n decimal(8,4), MODIFY r int",
                    "ALTER TABLE e DROP gone, ADD fresh int NOT NULL DEFAULT 4",
                    "ALTER TABLE e RENAME COLUMN n TO amount",
                    "INSERT INTO e VALUES (5000000000, NULL, 1.2345, 9, 3, 9)");
            rig.catchUp();
            assertEqual(rig, "t");
            assertEqual(rig, "e");
            assertThat(describe(rig.target, "e").columns()).anyMatch(column -> "it's kept".equals(column.comment()));
        }
    }

    @Test
    void aValueThatTheTargetCannotHoldStopsItsTableByName() {
        try (Rig rig = new Rig(folder, POSTGRESQL.database(), MARIADB.database())) {
            rig.source.execute(
                    "CREATE TABLE t (id int PRIMARY KEY, price numeric(5,2))", "INSERT INTO t VALUES (7, 'NaN')");
            assertThat(rig.failure()).contains("column price", "(7)");
            assertThat(rig.target.rows("SELECT * FROM t")).isEmpty();
        }
    }

    @Test
    void anExistingKeyThatIgnoresLetterCaseIsRefused() {
        try (Rig rig = new Rig(folder, POSTGRESQL.database(), MARIADB.database())) {
            rig.source.execute(
                    "CREATE TABLE t (k varchar(5) PRIMARY KEY)", "INSERT INTO t VALUES ('re'), ('RE'), ('re ')");
            rig.target.execute("CREATE TABLE t (k varchar(9) PRIMARY KEY)");
            assertThat(rig.failure()).contains("varchar(9) COLLATE utf8mb4_nopad_bin");
            rig.target.execute("ALTER TABLE t MODIFY k varchar(9) COLLATE utf8mb4_nopad_bin");
            rig.catchUp();
            assertThat(rig.target.rows("SELECT k FROM t")).containsExactlyInAnyOrder("re", "RE", "re ");
        }
    }

    @Test
    void mysqlTakesAUserWithAPasswordAndEitherKindOfUrl() throws SQLException {
        TestDatabase mysql = TestEngine.MYSQL.database();
        mysql.execute("CREATE USER ada IDENTIFIED BY 'pass'", "GRANT SELECT ON *.* TO ada");
        Database database = new Database("test", mysql.url().replace("mysql", "mariadb"), "ada", "pass");
        database.connect().close();
        assertThat(database.dialect().engine()).isEqualTo("mysql");
    }

    private static String insert(List<TypeCase> cases, int firstId) {
        return IntStream.range(0, ROWS)
                .mapToObj(row -> cases.stream()
                        .map(type -> type.values().get(row % type.values().size()))
                        .collect(Collectors.joining(", ", "(" + (firstId + row) + ", ", ")")))
                .collect(Collectors.joining(", ", "INSERT INTO t VALUES ", ""));
    }

    private static void assertEqual(Rig rig, String table) throws SQLException {
        TableSchema source = describe(rig.source, table);
        TableSchema target = describe(rig.target, table);
        assertThat(target.columns().stream().map(Column::name).filter(name -> !name.startsWith("__")))
                .containsExactlyInAnyOrderElementsOf(
                        source.columns().stream().map(Column::name).toList());
        TableSchema copy = source.withName(target.name()).map(column -> {
            Column made = target.columns().get(target.indexOfName(column.name()));
            assertThat(made.nullable()).as(column.name()).isEqualTo(column.nullable());
            if (Objects.equals(source.engine(), target.engine())) {
                assertThat(made.typeText()).isEqualTo(column.typeText());
            }
            return column.withType(column.type(), made.nativeType());
        });
        assertThat(values(rig.target, copy)).containsExactlyElementsOf(values(rig.source, source));
    }

    private static TableSchema describe(TestDatabase site, String table) throws SQLException {
        Database database = new Database("test", site.url(), site.user(), null);
        try (Connection connection = database.connect()) {
            return database.dialect().describe(connection, new TableName(connection.getSchema(), table));
        }
    }

    private static List<String> values(TestDatabase site, TableSchema table) throws SQLException {
        Database database = new Database("test", site.url(), site.user(), null);
        Dialect dialect = database.dialect();
        String select =
                "SELECT " + dialect.names(table.columns()) + " FROM " + dialect.quote(table.name()) + " ORDER BY id";
        List<String> values = new ArrayList<>();
        try (Connection connection = database.connect();
                Rows rows = dialect.query(connection, table.columns(), select)) {
            for (@Nullable Object[] row = rows.next(); row != null; row = rows.next()) {
                for (int i = 0; i < row.length; i++) {
                    Object value = row[i] instanceof BigDecimal decimal ? decimal.stripTrailingZeros() : row[i];
                    String text = value == null ? null : Values.text(value);
                    values.add(table.columns().get(i).name() + " "
                            + (text != null && text.length() > 200 ? text.hashCode() : text));
                }
            }
        }
        return values;
    }
}
