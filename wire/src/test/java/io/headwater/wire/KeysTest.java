package io.headwater.wire;

import static org.assertj.core.api.Assertions.assertThat;

import io.headwater.schematypes.Column;
import io.headwater.schematypes.ColumnType;
import io.headwater.schematypes.TableSchema;
import java.math.BigDecimal;
import java.time.LocalDateTime;
import org.junit.jupiter.api.Test;

class KeysTest {
    @Test
    void aKeyIsAJsonArrayOfItsValues() {
        TableSchema table = TableSchema.of(
                "t",
                2,
                Column.of("a", ColumnType.INTEGER),
                Column.of("b", ColumnType.TEXT),
                Column.of("v", ColumnType.TEXT));
        assertThat(new Keys(table).text(new Object[] {42L, "q\"\n ", "other"})).isEqualTo("[42,\"q\\\"\\n \"]");
    }

    @Test
    void wideningAColumnLeavesItsKeysAsTheyWere() {
        assertThat(key(new ColumnType.Decimal(8, 2), new BigDecimal("100.00")))
                .isEqualTo(key(ColumnType.INTEGER, 100L));
        assertThat(key(ColumnType.DOUBLE, (double) 0.1f)).isEqualTo(key(ColumnType.REAL, 0.1f));
        assertThat(key(new ColumnType.Text(4, true, false), "a   ")).isEqualTo(key(ColumnType.TEXT, "a"));
        assertThat(key(new ColumnType.Timestamp(6), LocalDateTime.parse("2024-01-01T00:00:00.500")))
                .isEqualTo("[\"2024-01-01T00:00:00.5\"]");
    }

    private static String key(ColumnType type, Object value) {
        return new Keys(TableSchema.of("t", 1, Column.of("k", type))).text(new Object[] {value});
    }
}
