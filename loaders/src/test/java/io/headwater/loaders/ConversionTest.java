package io.headwater.loaders;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.headwater.schematypes.ColumnType;
import io.headwater.schematypes.SqlTypes;
import io.headwater.schematypes.Values;
import java.util.Objects;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ConversionTest {
    private int rounded;

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            text         | 😀😀😀                          | varchar(3)   | 😀😀😀                       | 0
            text         | 12.50                         | numeric(4,1) | 12.5                       | 0
            numeric      | 1.25                          | numeric(4,1) | 1.3                        | 1
            text         | 1E-999999999                  | numeric(4,1) | 0.0                        | 1
            bigint       | -32768                        | smallint     | -32768                     | 0
            tinyint      | 1                             | boolean      | true                       | 0
            boolean      | true                          | int          | 1                          | 0
            numeric(9,2) | 1.50                          | text         | 1.50                       | 0
            numeric      | 0.1                           | double       | 0.1                        | 0
            bigint       | 9007199254740993              | double       | 9.007199254740992E15       | 1
            timestamp(9) | 9999-12-31T23:59:59.999999999 | timestamp(6) | 9999-12-31T23:59:59.999999 | 1
            date         | 2024-02-29                    | timestamp(0) | 2024-02-29T00:00:00        | 0
            timestamp(6) | 2024-02-29T00:00:00           | date         | 2024-02-29                 | 0
            """)
    void onlyFractionDigitsAreEverLostAndThatIsCounted(
            String from, String value, String to, String result, int losses) {
        Object converted = convert(from, value, to, false);
        assertThat(converted).isInstanceOf(type(to).valueClass());
        assertThat(Values.text(converted)).isEqualTo(result);
        assertThat(rounded).isEqualTo(losses);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            text         | secret              | varchar(5)   | false | has 6 characters
            text         | secret              | int          | false | not of the type INTEGER
            bigint       | 32768               | smallint     | false | out of range
            numeric      | 999.95              | numeric(4,1) | false | out of range
            text         | 1E+999999999        | numeric(4,1) | false | out of range
            tinyint      | 7                   | boolean      | false | not of the type BOOLEAN
            double       | NaN                 | numeric      | false | not of the type NUMERIC
            double       | 1e300               | real         | false | not of the type REAL
            bytea        | 12                  | int          | false | not of the type INTEGER
            timestamp(6) | 2024-02-29T13:00:00 | date         | false | not of the type DATE
            numeric      | 1.25                | numeric(4,1) | true  | key may not be rounded
            text         | 01                  | int          | true  | key may not be respelled
            """)
    void anyOtherLossIsRefusedWithoutQuotingTheValue(String from, String value, String to, boolean key, String reason) {
        assertThatThrownBy(() -> convert(from, value, to, key))
                .isInstanceOf(IllegalArgumentException.class)
                .hasMessageContaining(reason)
                .hasMessageNotContaining(value);
    }

    private Object convert(String from, String value, String to, boolean key) {
        return new Conversion(type(from), type(to), key, () -> rounded++).apply(Values.parse(type(from), value));
    }

    private static ColumnType type(String text) {
        return Objects.requireNonNull(SqlTypes.parse(text));
    }
}
