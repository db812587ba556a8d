package io.headwater.producers.oracle;

import static org.assertj.core.api.Assertions.assertThat;

import io.debezium.config.Configuration;
import io.debezium.connector.oracle.OracleConnection;
import io.debezium.connector.oracle.OracleConnectorConfig;
import io.debezium.connector.oracle.OracleValueConverters;
import io.debezium.connector.oracle.logminer.parser.LogMinerDmlParser;
import io.debezium.data.VariableScaleDecimal;
import io.debezium.relational.Table;
import io.headwater.databases.Catalogs;
import io.headwater.databases.oracle.OracleDialect;
import io.headwater.databases.oracle.RedoValues;
import io.headwater.databases.oracle.RedoValues.Literal;
import io.headwater.schematypes.Column;
import io.headwater.schematypes.ColumnType;
import io.headwater.schematypes.Values;
import java.nio.ByteBuffer;
import java.sql.SQLException;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Collectors;
import oracle.sql.CharacterSet;
import org.apache.kafka.connect.data.Field;
import org.apache.kafka.connect.data.Struct;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class RedoTest {
    private static final RedoValues VALUES =
            new RedoValues(CharacterSet.AL32UTF8_CHARSET, CharacterSet.AL16UTF16_CHARSET);
    private static final OracleConnectorConfig CONFIG = new OracleConnectorConfig(
            Configuration.from(Map.of("topic.prefix", "test", "time.precision.mode", "isostring")));

    /** Debezium's parsers and converters have been run against servers, so they say what a spelling means. */
    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            NUMBER                             | '.000000000000000000007'   | 0.000000000000000000007
            NUMBER                             | '-1.0E+10'                 | -10000000000
            NUMBER                             | HEXTORAW('c20218')         | 123
            NUMBER(12,2)                       | '12.5'                     | 12.50
            NUMBER(12,2)                       | HEXTORAW('3e593366')       | -12.50
            NUMBER(4,-2)                       | '1200'                     | 1200
            FLOAT(126)                         | '1.25'                     | 1.25
            BINARY_FLOAT                       | 1.10000002E+000            | 1.1
            BINARY_DOUBLE                      | '2.2200000000000002E+000'  | 2.22
            VARCHAR2(20 CHAR)                  | 'it''s, (a) where;'        | it's, (a) where;
            VARCHAR2(20 CHAR)                  | HEXTORAW('c3a4f09f9880')   | ä😀
            NVARCHAR2(20)                      | UNISTR('a\\00E4\\D83D\\DE00') | aä😀
            NVARCHAR2(20)                      | HEXTORAW('006100e4')       | aä
            RAW(4)                             | HEXTORAW('00ff')           | 00ff
            DATE                               | TO_DATE('1969-12-31 23:59:59', 'YYYY-MM-DD HH24:MI:SS') | 1969-12-31T23:59:59
            DATE                               | HEXTORAW('7878021d020304') | 2020-02-29T01:02:03
            TIMESTAMP(9)                       | TO_TIMESTAMP('9999-12-31 23:59:59.999999999') | 9999-12-31T23:59:59.999999999
            TIMESTAMP(6)                       | TO_TIMESTAMP('2020-02-01 00:00:00.') | 2020-02-01T00:00:00
            TIMESTAMP(9)                       | HEXTORAW('7878021d02030400000004') | 2020-02-29T01:02:03.000000004
            TIMESTAMP(6) WITH TIME ZONE        | TO_TIMESTAMP_TZ('2020-02-29 01:02:03.500000000 -11:00') | 2020-02-29T01:02:03.5-11:00
            TIMESTAMP(6) WITH LOCAL TIME ZONE  | TO_TIMESTAMP_TZ('2020-02-29 01:02:03.500000000') | 2020-02-29T01:02:03.5Z
            """)
    void aValueMeansWhatItDoesToDebezium(String type, String literal, String expected) throws SQLException {
        ColumnType logical = new OracleDialect().logicalType(type);

        assertThat(read(type, literal))
                .isEqualTo(Values.parse(logical, expected))
                .isEqualTo(Values.parse(logical, byDebezium(type, literal)));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            VARCHAR2(20 CHAR)              | 'HEXTORAW(''41'')'    | HEXTORAW('41')
            VARCHAR2(20 CHAR)              | 'EMPTY_CLOB()'        | EMPTY_CLOB()
            VARCHAR2(20 CHAR)              | 'NULL'                | NULL
            NVARCHAR2(20)                  | `UNISTR('a\\\\b') || UNISTR('\\005C')` | a\\b\\
            BINARY_DOUBLE                  | '-Inf'                | -Infinity
            BINARY_FLOAT                   | Nan                   | NaN
            BOOLEAN                        | '1'                   | true
            INTERVAL DAY(9) TO SECOND(9)   | TO_DSINTERVAL('-000000001 02:03:04.000000005') | PT-26H-3M-4.000000005S
            INTERVAL YEAR(2) TO MONTH      | TO_YMINTERVAL('-03-06') | P-3Y-6M
            DATE                           | TO_DATE('-0044-03-15 00:00:00', 'SYYYY-MM-DD HH24:MI:SS') | unavailable
            TIMESTAMP(6) WITH TIME ZONE    | HEXTORAW('7878021d02030400000000093c') | unavailable
            NUMBER                         | Unsupported Type      | unavailable
            NUMBER(3,0)                    | '1.5'                 | unavailable
            CLOB                           | 'the first piece'     | unavailable
            """)
    void aValueIsExactOrIsReadFromTheSource(String type, String literal, String expected) {
        assertThat(read(type, literal)).hasToString(expected);
    }

    @Test
    void anyTextSurvives() {
        Random random = new Random(31);
        List<String> pieces =
                List.of("'", "\"", ", ", " and ", " where ", ";", ")", "(", " || ", "\\", "\n", "NULL", "é");
        for (int i = 0; i < 2000; i++) {
            String text = random.ints(1 + random.nextInt(6), 0, pieces.size())
                    .mapToObj(pieces::get)
                    .collect(Collectors.joining());
            List<String> columns = List.of("a, b", "where");
            String sql = RedoText.of("set", columns, new Object[] {text, null}, new Object[] {null, text}, false);

            Literal literal = new Literal(Literal.TEXT, text);
            assertThat(Redo.parse(sql))
                    .contains(new Redo(
                            Redo.Kind.UPDATE,
                            Map.of("a, b", Literal.NULL, "where", literal),
                            Map.of("a, b", literal, "where", Literal.NULL)));
            assertThat(Redo.parse(sql.substring(0, sql.indexOf("'") + 1))).isEmpty();
        }
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "",
                "Unsupported",
                "/* No SQL_REDO for temporary tables */",
                "insert into \"S\".\"T\"(\"A\",\"B\") values ('1');",
                "update \"S\".\"T\" set \"A\" = 'it's' where \"A\" = '1';",
                "delete from \"S\".\"T\" where \"A\" = '1' or \"A\" = '2';"
            })
    void anythingElseIsNotGuessedAt(String sql) {
        assertThat(Redo.parse(sql)).isEmpty();
    }

    private static String insert(String literal) {
        return "insert into \"S\".\"T\"(\"V\") values (" + literal + ");";
    }

    private static Object read(String type, String literal) {
        Column column = Catalogs.column(new OracleDialect(), "V", type, true, null, null);
        return VALUES.reader(column)
                .apply(Redo.parse(insert(literal)).orElseThrow().set().get("V"));
    }

    private static String byDebezium(String type, String literal) throws SQLException {
        try (OracleConnection unopened = new OracleConnection(CONFIG, true) {
            @Override
            public CharacterSet getDatabaseCharacterSet() {
                return CharacterSet.make(CharacterSet.AL32UTF8_CHARSET);
            }

            @Override
            public CharacterSet getNationalCharacterSet() {
                return CharacterSet.make(CharacterSet.AL16UTF16_CHARSET);
            }
        }) {
            OracleValueConverters converters = new OracleValueConverters(CONFIG, unopened);
            Table table = DdlTest.table("CREATE TABLE T (V " + type + ")");
            var column = table.columnWithName("V");
            Object raw =
                    new LogMinerDmlParser(CONFIG).parse(insert(literal), table).getNewValues()[0];
            Field field = new Field(
                    "V", 0, converters.schemaBuilder(column).optional().build());
            Object value = converters.converter(column, field).convert(raw);
            if (value instanceof Struct decimal) {
                return VariableScaleDecimal.toLogical(decimal)
                        .getDecimalValue()
                        .orElseThrow()
                        .toPlainString();
            } else if (value instanceof ByteBuffer bytes) {
                byte[] copy = new byte[bytes.remaining()];
                bytes.get(copy);
                return HexFormat.of().formatHex(copy);
            }
            return type.endsWith("ZONE") ? value.toString() : value.toString().replaceFirst("Z$", "");
        }
    }
}
