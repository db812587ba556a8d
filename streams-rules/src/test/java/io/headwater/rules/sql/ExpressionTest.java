package io.headwater.rules.sql;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.headwater.schematypes.Column;
import io.headwater.schematypes.ColumnType;
import io.headwater.schematypes.Special;
import io.headwater.schematypes.TableSchema;
import io.headwater.schematypes.Values;
import java.math.BigDecimal;
import java.time.LocalDateTime;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What the comparison with PostgreSQL cannot show: types, mistakes, limits, and values that it does not have. */
class ExpressionTest {
    private static final Columns SCOPE = new Columns(TableSchema.of(
            "t",
            0,
            Column.of("amount", new ColumnType.Decimal(10, 2)),
            Column.of("Code", ColumnType.varchar(3)),
            Column.of("nanos", new ColumnType.Timestamp(9)),
            Column.of("nan", ColumnType.NUMERIC),
            Column.of("never", ColumnType.DATE),
            Column.of("mood", new ColumnType.Choice(List.of("sad", "happy"), false)),
            Column.of("zoned", new ColumnType.ZonedTimestamp(3)),
            Column.of("bits", new ColumnType.Array(ColumnType.INTEGER))));

    private static final Frame ROW = SCOPE.frame(
            new BigDecimal("1.50"),
            "abc",
            LocalDateTime.parse("2024-01-01T00:00:00.123456789"),
            Special.NAN,
            Special.INFINITY,
            "sad",
            java.time.OffsetDateTime.parse("2024-01-01T01:00+02:00"),
            "[1]");

    @ParameterizedTest
    @CsvSource(delimiter = ';', quoteCharacter = '`', textBlock = """
            amount * 1.19;                          DECIMAL(13,4);  1.7850
            round(amount * 1.19, 2);                DECIMAL(12,2);  1.79
            amount / 4;                             NUMERIC;        0.37500000000000000000
            case when true then amount else 0 end;  DECIMAL(10,2);  1.50
            upper(trim(CODE));                      VARCHAR(3);     ABC
            "Code" || 1 + 2;                        CLOB;           abc3
            nanos + interval '1 day';               TIMESTAMP(9);   2024-01-02T00:00:00.123456789
            nanos > '2024-01-01 00:00:00.123456788'; BOOLEAN;       true
            extract(second from nanos);             DECIMAL(11,9);  0.123456789
            nan + 1;                                NUMERIC;        NaN
            nan > 1e100;                            BOOLEAN;        true
            never + 1 > current_date;               BOOLEAN;        true
            mood in ('sad', 'x');                   BOOLEAN;        true
            zoned::date;                            DATE;           2023-12-31
            bits is not null;                       BOOLEAN;        true
            repeat('a', 50000) ~ '^(a+)+b$';        BOOLEAN;        false
            """)
    void hasAnExactTypeAndValue(String sql, String type, String value) {
        Term term = new Expression(sql).value(SCOPE, null);

        assertThat(term.type()).hasToString(type);
        assertThat(Values.text(term.evaluate(ROW))).isEqualTo(value);
    }

    @ParameterizedTest
    @CsvSource(delimiter = ';', quoteCharacter = '`', textBlock = """
            1 + amuont;            5;  Did you mean amount?
            "code";                1;  Did you mean Code?
            1 + lenght(code);      5;  Did you mean length?
            upper(amount);         7;  expected text, but this is numeric
            amount = code;         1;  numeric and text do not go together
            amount > 'x';          1;  'x' is not a valid numeric
            amount +;              9;  ends too early
            amount amount;         8;  cannot go on at amount
            code ~ '(a';           8;  not valid in RE2
            code ~ '((a{999}){999}){999}'; 8; too large
            mood < 'happy';        1;  Use IN
            1 / 0;                 1;  division by zero
            nanos - nanos;         1;  an interval cannot be a column's value
            (select 1);            1;  rules cannot evaluate this kind of SQL
            amount::money;         1;  there is no type money
            """)
    void aMistakeHasItsPosition(String sql, int position, String message) {
        assertThatThrownBy(() -> new Expression(sql).value(SCOPE, null))
                .hasMessageContaining(message)
                .isInstanceOfSatisfying(
                        ExpressionException.class, e -> assertThat(e.position()).isEqualTo(position));
    }

    @Test
    void refusesWhatIsPastItsLimits() {
        assertThatThrownBy(() -> new Expression("(".repeat(5000) + 1 + ")".repeat(5000)))
                .hasMessageContaining("nested");
        assertThatThrownBy(() -> new Expression("1" + " + 1".repeat(20_000)))
                .hasMessageContaining("operators in a row");
        assertThatThrownBy(() -> new Expression("not ".repeat(20_000) + "true"))
                .isInstanceOf(ExpressionException.class);
        assertThatThrownBy(() -> new Expression("j" + " -> 1".repeat(15_000))).isInstanceOf(ExpressionException.class);
        assertThatThrownBy(() -> new Expression("repeat(code, 2000000000)")
                        .value(SCOPE, null)
                        .evaluate(ROW))
                .hasMessageContaining("longer than");
        assertThat(new Expression("amount in (" + "7, ".repeat(5000) + "1.5)")
                        .condition(SCOPE)
                        .evaluate(ROW))
                .isEqualTo(true);
    }
}
