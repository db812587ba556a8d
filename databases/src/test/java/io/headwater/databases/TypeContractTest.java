package io.headwater.databases;

import static io.headwater.testing.TestEngine.MARIADB;
import static io.headwater.testing.TestEngine.MYSQL;

import io.headwater.schematypes.Column;
import io.headwater.schematypes.HeadwaterException;
import io.headwater.schematypes.TableSchema;
import io.headwater.schematypes.avro.AvroSchemas;
import io.headwater.testing.TestEngine;
import io.headwater.testing.TestEngine.TypeCase;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.avro.Schema;
import org.assertj.core.api.SoftAssertions;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;

/** Every type of every source into every target: the values are equal, or they are refused as listed here. */
class TypeContractTest {
    @Test
    void mariadbTypes() throws SQLException {
        copyAll(MARIADB, MARIADB, MYSQL);
    }

    @Test
    void mysqlTypes() throws SQLException {
        copyAll(MYSQL, MARIADB, MYSQL);
    }

    private static void copyAll(TestEngine engine, TestEngine... targets) throws SQLException {
        SoftAssertions softly = new SoftAssertions();
        try (Site source = Site.of(engine.source())) {
            List<TableSchema> tables = new ArrayList<>();
            for (TypeCase type : engine.cases()) {
                tables.add(fill(source, type));
            }
            for (TestEngine other : targets) {
                List<String> refused = new ArrayList<>();
                try (Site target = Site.of(other.target())) {
                    for (TableSchema table : tables) {
                        try {
                            copy(source, table, target, softly);
                        } catch (UnfitValueException e) {
                            softly.assertThat(e).hasMessageContainingAll("column v ", "the key (");
                            refused.add(table.name().table().substring(2));
                        } catch (SQLException | HeadwaterException e) {
                            softly.fail(table.name() + " into " + other + ": " + e);
                        }
                    }
                }
                softly.assertThat(String.join(" ", refused))
                        .as("refused by %s", other)
                        .isEqualTo("");
            }
        }
        softly.assertAll();
    }

    /** Returns the table as a loader learns of it. */
    private static TableSchema fill(Site source, TypeCase type) throws SQLException {
        String table = "t_" + type.name();
        source.sql()
                .execute(
                        "CREATE TABLE " + table + " (id int PRIMARY KEY, v " + type.type() + ")",
                        IntStream.range(0, type.values().size())
                                .mapToObj(i -> "(" + i + ", " + type.values().get(i) + ")")
                                .collect(Collectors.joining(", ", "INSERT INTO " + table + " VALUES ", "")));
        return AvroSchemas.fromAvro(new Schema.Parser()
                .parse(AvroSchemas.toAvro(source.describe(table)).toString()));
    }

    private static void copy(Site source, TableSchema table, Site target, SoftAssertions softly) throws SQLException {
        String what = table.name().table() + " into " + target.dialect().engine();
        List<@Nullable Object[]> rows = source.read(table, "");
        TableSchema made = target.create(table);
        softly.assertThat(target.dialect()
                        .layout(target.connection(), made.name())
                        .values())
                .as(what)
                .containsExactlyElementsOf(
                        made.columns().stream().map(Column::typeText).toList());
        target.insert(made, rows);
        softly.assertThat(Site.texts(target.read(made, ""))).as(what).isEqualTo(Site.texts(rows));
        if (target.dialect().engine().equals(table.engine())) {
            String all = "SELECT id, "
                    + (source.sql().url().contains("postgresql") ? "pg_typeof(v), v" : "hex(v), concat(v)") + " FROM "
                    + table.name().table() + " ORDER BY id";
            softly.assertThat(target.sql().rows(all))
                    .as(what)
                    .isEqualTo(source.sql().rows(all));
            softly.assertThat(made.columns()).as(what).isEqualTo(table.columns());
        }
    }
}
