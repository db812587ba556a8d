package io.headwater.databases;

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
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Every type of every source into every target: the values are equal, or they are refused as listed here. */
class TypeContractTest {
    private static final String NOT_IN_MYSQL =
            "double_nan num_nan num_inf date_inf date_bc ts_inf tstz_inf num_huge tstz_bc bounded_arr";
    private static final String NOT_DATES = "date_zero date_zero_nn date_part0 dt_zero_nn dt_part0 ts_zero";

    private static String refused(TestEngine source, String target) {
        if (source == TestEngine.POSTGRESQL) {
            return switch (target) {
                case "postgresql" -> "";
                case "h2" -> "num_nan num_inf date_inf ts_inf tstz_inf time24 tstz_bc timetz24 bounded_arr";
                case "oracle" -> "varchar50 num_nan num_inf date_inf date_bc ts_inf tstz_inf tstz_bc bounded_arr";
                default -> NOT_IN_MYSQL;
            };
        }
        return switch (target) {
            case "postgresql" -> "nul_char " + NOT_DATES;
            case "h2" -> NOT_DATES;
            case "oracle" -> "dec65_30 varchar50 date_zero date_zero_nn date_part0 dt_zero_nn set dt_part0 ts_zero";
            default -> "";
        };
    }

    @ParameterizedTest
    @EnumSource
    void everyValueArrivesOrIsRefused(TestEngine engine) throws SQLException {
        SoftAssertions softly = new SoftAssertions();
        try (Site source = Site.of(engine.source())) {
            List<TableSchema> tables = new ArrayList<>();
            for (TypeCase type : engine.cases()) {
                tables.add(fill(source, type));
            }
            for (Site target : Site.targets()) {
                List<String> refused = new ArrayList<>();
                try (target) {
                    String other = target.dialect().engine();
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
                    softly.assertThat(String.join(" ", refused))
                            .as("refused by %s", other)
                            .isEqualTo(refused(engine, other));
                }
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
        if (target.isReal()) {
            softly.assertThat(target.dialect()
                            .layout(target.connection(), made.name())
                            .values())
                    .as(what)
                    .containsExactlyElementsOf(
                            made.columns().stream().map(Column::typeText).toList());
        }
        target.insert(made, rows);
        for (@Nullable Object[] row : rows) {
            findByLiteral(target, made, row[1], softly);
        }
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

    /** Snapshots and look-ups name a row by its key's literals. */
    private static void findByLiteral(Site site, TableSchema table, @Nullable Object value, SoftAssertions softly)
            throws SQLException {
        Column column = table.columns().get(1);
        boolean readable = site.isReal() || !(value instanceof Double number) || Double.isFinite(number);
        if (value != null
                && readable
                && !column.typeText().matches("(?i).*(json|xml|lob|point|polygon|box|geometry|float\\().*")) {
            String where = " WHERE " + site.dialect().quote(column.name()) + " = "
                    + site.dialect().literal(column, value);
            softly.assertThat(site.read(table, where))
                    .as("%s in %s", where, site)
                    .hasSize(1);
        }
    }
}
