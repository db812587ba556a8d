package io.headwater.producers.oracle;

import static org.assertj.core.api.Assertions.assertThat;

import io.debezium.connector.oracle.antlr.OracleDdlParser;
import io.debezium.relational.Table;
import io.debezium.relational.Tables;
import io.headwater.databases.Catalogs;
import io.headwater.databases.oracle.OracleDialect;
import io.headwater.schematypes.TableSchema;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class DdlTest {
    private static final String CREATE = "CREATE TABLE T (ID NUMBER(9) PRIMARY KEY, V VARCHAR2(5), W DATE)";

    /** Debezium's grammar shows that each is Oracle's SQL, and which columns it leaves. */
    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            false | ID V W X       | alter table t add (x number)
            false | ID V W DEFAULT | ALTER TABLE T ADD "DEFAULT" DATE /* not default 1 */
            false | ID V W         | ALTER TABLE T MODIFY (V VARCHAR2(9) DEFAULT 'drop column ')
            false | ID V W         | ALTER TABLE T ADD CONSTRAINT C CHECK (ID > 0)
            false | ID V W         | ALTER TABLE T DROP CONSTRAINT C
            false | ID V W         | ALTER TABLE T ADD PARTITION P VALUES LESS THAN (9)
            false | ID V W         | ALTER TABLE T MOVE
            false | ID V W         | COMMENT ON TABLE T IS 'drop table t'
            true  | ID V W X       | alter table t add(x number default(4))
            true  | ID V W X       | ALTER TABLE T ADD X NUMBER GENERATED ALWAYS AS IDENTITY
            true  | ID V           | /* release 7 */ ALTER TABLE T DROP COLUMN W
            true  | ID V           | alter table t drop(w)
            true  | ID X W         | ALTER TABLE T RENAME COLUMN V TO X
            true  | ID V W         | ALTER TABLE T TRUNCATE PARTITION P
            true  | ID V W         | ALTER TABLE T DROP PARTITION P
            true  | ID V W         | ALTER TABLE T EXCHANGE PARTITION P WITH TABLE U
            true  | ID V W         | ALTER TABLE T DROP SUPPLEMENTAL LOG DATA (ALL) COLUMNS
            """)
    void aStatementThatChangesRowsUnloggedTakesASnapshot(boolean snapshot, String columns, String sql) {
        assertThat(String.join(" ", table(CREATE, sql).retrieveColumnNames())).isEqualTo(columns);
        assertThat(Ddl.unloggedChange(sql).isPresent()).isEqualTo(snapshot);
        assertThat(Ddl.truncates(sql)).isFalse();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            false | VARCHAR2(5 CHAR) | VARCHAR2(9 CHAR)
            false | NUMBER(5,0)      | NUMBER(9,2)
            true  | VARCHAR2(9 CHAR) | VARCHAR2(5 CHAR)
            true  | CHAR(5 BYTE)     | CHAR(9 BYTE)
            true  | VARCHAR2(5 CHAR) | CHAR(5 CHAR)
            true  | TIMESTAMP(6)     | DATE
            """)
    void onlyAWiderTypeThatIsNotPaddedLeavesRowsAlone(boolean snapshot, String from, String to) {
        assertThat(Ddl.unloggedChange(schema(from), schema(to)).isPresent()).isEqualTo(snapshot);
    }

    /** The table T after the statements, as Debezium reads them. */
    static Table table(String... statements) {
        OracleDdlParser parser = new OracleDdlParser();
        Tables tables = new Tables();
        parser.setCurrentDatabase("D");
        parser.setCurrentSchema("S");
        Stream.of(statements).forEach(sql -> parser.parse(sql + ";", tables));
        return tables.forTable("D", "S", "T");
    }

    private static TableSchema schema(String type) {
        return TableSchema.of("S.T", 0, Catalogs.column(new OracleDialect(), "V", type, true, null, null));
    }
}
