package io.headwater.databases;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.headwater.schematypes.HeadwaterException;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Native types come from records, and URLs hold passwords. Nothing here connects. */
class TextsFromOutsideTest {
    @ParameterizedTest
    @ValueSource(
            strings = {
                "",
                "integer, x integer",
                "integer DEFAULT f()",
                "integer); DROP TABLE t; --",
                "int primary key",
                "serial",
                "text -- ",
                "enum('a\\'), x int, y enum('b')",
                "enum('a') DEFAULT 'a'",
                "varchar(5) COLLATE a, x int",
                "\"a\" \"b\"",
                "geometry(f(1))",
                "m AS ENUM ('a'); DROP TABLE t",
                "p AS ROW (a integer CHECK (f()))",
                "d AS DOMAIN ()",
                "NUMBER(5) NOT NULL",
                "VARCHAR2(5 CHAR), X DATE"
            })
    void textThatIsMoreThanATypeIsNoType(String text) {
        for (String engine : new String[] {"postgresql", "mysql", "mariadb", "oracle", "h2"}) {
            assertThat(Database.dialectOf(engine).orElseThrow().logicalType(text))
                    .as(engine)
                    .isNull();
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            jdbc:mysql://db.example.test/shop?password=CANARY | db.example.test:3306/
            JDBC:MariaDB:sequential://a.example.test:3307,b.example.test/shop | a.example.test:3307/
            jdbc:oracle:thin:u/CANARY@//db.example.test:1522/s | db.example.test:1522/s
            jdbc:oracle:thin:u/"CAN@ARY"@db.example.test:1521:sid | db.example.test:1521/sid
            jdbc:oracle:thin:@tcps://db.example.test/s?password=a@CANARY | db.example.test:1521/s
            jdbc:oracle:thin:@(DESCRIPTION=(ADDRESS=(HOST=db.example.test)(PORT=15))(CONNECT_DATA=(SERVICE_NAME=s))) | db.example.test:15/s
            """)
    void anAddressHoldsNoLogin(String url, String address) {
        assertThat(new Database("d", url, null, null).address()).hasToString(address);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "jdbc:mysql://u:CANARY@db.example.test/d",
                "jdbc:mariadb://db.example.test/d;password=CANARY",
                "jdbc:oracle:thin:u/CANARY"
            })
    void aRefusalDoesNotQuoteTheUrl(String url) {
        assertThatThrownBy(() -> new Database("d", url, null, null))
                .isInstanceOf(HeadwaterException.class)
                .hasMessageNotContaining("CANARY");
    }
}
