package io.headwater.rules.sql;

import static org.assertj.core.api.Assertions.assertThat;

import io.headwater.schematypes.Column;
import io.headwater.schematypes.Special;
import io.headwater.schematypes.TableSchema;
import io.headwater.testing.Scratch;
import io.headwater.testing.TestPostgres;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** PostgreSQL is the reference: random expressions give the same text there, or an error in both. */
class LikePostgresTest {
    private static final long SEED = Long.getLong("seed", 7);
    private static final int EXPRESSIONS = Integer.getInteger("expressions", 2500);
    private static final int ROWS = 14;
    private static final String ERROR = "(error)";

    /** Name, type and values. */
    private static final List<String> COLUMNS = List.of(
            "s|smallint|0|1|2|-3|32767|-32768",
            "i|integer|0|1|5|-7|100|2147483647|-2147483648",
            "l|bigint|0|2|-1|123456789012|9223372036854775807",
            "price|numeric(10,2)|0.00|1.50|-2.55|99999999.99|0.01|10000.00",
            "num|numeric|0|0.5|-0.000012345|2.500|123456789012345678901234567890.123|9999",
            "r|real|0|1.5|-0.1|3.4e38|16777216|NaN",
            "f|double precision|0|2.5|-0.1|1e300|1e-7|123456.789|Infinity",
            "v|varchar(12)||abc| a b_c |42|-1.5|true",
            "t|text|ab|Émile é|a😀c,1%|1,23,4|ABC\nx| 7 ",
            "c|char(4)|ab  |abc |    ",
            "b|boolean|true|false",
            "d|date|2024-02-29|1999-12-31|2021-01-03|1970-01-01",
            "ts|timestamp(6)|2024-03-31 02:30:00|2024-10-27 02:30:00.123456|1999-12-31 23:59:59.5|2024-01-31 23:59:59.999999",
            "ms|timestamp(3)|2024-01-01 00:00:00.001|2023-06-15 12:00:00",
            "tz|timestamptz(6)|2024-12-30 23:00:00.25+00|1985-07-01 01:02:03-08",
            "u|uuid|00000000-0000-0000-0000-000000000001|f0000000-0000-0000-0000-00000000000a",
            "j|json|{\"a\": [1.50, {\"k\": 2}], \"b\": \"x\"}|[1, \"é\\n\", null]|{\"a\":null,\"b\":true, \"b\":1e2 }|\"s\"| 5 ");

    private final List<Object[]> rows = new ArrayList<>();
    private Columns scope;

    @Test
    void randomExpressionsAgree() throws SQLException {
        String name = Scratch.name("sql");
        TestPostgres.shared()
                .database("postgres")
                .execute("CREATE DATABASE " + name + " LOCALE 'C.UTF-8' TEMPLATE template0");
        List<String> differences = new ArrayList<>();
        int values = 0;
        try (Connection postgres = TestPostgres.shared().database(name).connect()) {
            fill(postgres);
            RandomSql random = new RandomSql(SEED);
            for (int i = 0; i < EXPRESSIONS; i++) {
                String sql = random.next();
                List<String> expected = inPostgres(postgres, sql);
                List<String> actual = inRules(sql);
                values += (int) expected.stream()
                        .filter(text -> text != null && !text.equals(ERROR))
                        .count();
                IntStream.range(0, ROWS)
                        .filter(row -> !Objects.equals(expected.get(row), actual.get(row)))
                        .findFirst()
                        .ifPresent(row -> differences.add(
                                sql + " is " + actual.get(row) + ", not " + expected.get(row) + ", in row " + row));
            }
        }
        differences.sort(Comparator.comparing(String::length));
        assertThat(String.join("\n", differences))
                .as("%d differences", differences.size())
                .isEmpty();
        assertThat(values).as("results that are neither NULL nor an error").isGreaterThan(EXPRESSIONS * ROWS / 2);
    }

    private List<String> inRules(String sql) {
        try {
            Term text = new Expression(sql + "::text").value(scope, null);
            Term stored = new Expression(sql).value(scope, null);
            return rows.stream()
                    .map(row -> evaluate(text, stored, scope.frame(row)))
                    .toList();
        } catch (ExpressionException e) {
            return Collections.nCopies(ROWS, e.getMessage().contains("out of range") ? ERROR : e.getMessage());
        }
    }

    /** The derived type has to hold the value too. */
    private static String evaluate(Term text, Term stored, Frame frame) {
        try {
            Object value = stored.evaluate(frame);
            if (value != null && !(value instanceof Special)) {
                Expression.checked(value, stored.type());
            }
            return (String) text.evaluate(frame);
        } catch (ValueException e) {
            return ERROR;
        }
    }

    private static List<String> inPostgres(Connection postgres, String sql) throws SQLException {
        try (PreparedStatement query = postgres.prepareStatement("SELECT evaluate(?, id) FROM sample ORDER BY id")) {
            query.setString(1, sql);
            List<String> texts = new ArrayList<>();
            for (ResultSet result = query.executeQuery(); result.next(); ) {
                texts.add(result.getString(1));
            }
            return texts;
        }
    }

    private void fill(Connection postgres) throws SQLException {
        List<String[]> columns =
                COLUMNS.stream().map(column -> column.split("\\|", -1)).toList();
        scope = new Columns(TableSchema.of(
                "sample",
                0,
                columns.stream()
                        .map(column -> Column.of(column[0], Expression.type(column[1])))
                        .toArray(Column[]::new)));
        Random random = new Random(SEED);
        try (Statement statement = postgres.createStatement()) {
            statement.execute("SET timezone = 'UTC'");
            statement.execute("CREATE TABLE sample (id int"
                    + columns.stream()
                            .map(column -> ", " + column[0] + " " + column[1])
                            .collect(Collectors.joining()) + ")");
            statement.execute("""
                    CREATE FUNCTION evaluate(expression text, wanted int) RETURNS text LANGUAGE plpgsql AS $$
                    DECLARE result text;
                    BEGIN
                      EXECUTE 'SELECT ' || expression || '::text FROM sample WHERE id = ' || wanted INTO result;
                      RETURN result;
                    EXCEPTION WHEN data_exception THEN RETURN '(error)';
                    END $$""");
            for (int id = 0; id < ROWS; id++) {
                Object[] row = new Object[columns.size()];
                StringBuilder insert = new StringBuilder("INSERT INTO sample VALUES (" + id);
                for (int i = 0; i < row.length; i++) {
                    String[] column = columns.get(i);
                    String text = random.nextInt(10) == 0 ? null : column[2 + random.nextInt(column.length - 2)];
                    row[i] = text == null
                            ? null
                            : Expression.parse(
                                    text, scope.schema().columns().get(i).type());
                    insert.append(text == null ? ", NULL" : ", '" + text + "'");
                }
                statement.execute(insert + ")");
                rows.add(row);
            }
        }
    }
}
