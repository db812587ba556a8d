package io.headwater.operations.trace;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.headwater.schematypes.Column;
import io.headwater.schematypes.ColumnType;
import io.headwater.schematypes.TableSchema;
import io.headwater.wire.Keys;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;

class TypedKeyTest {
    private static final TableSchema PAIR =
            TableSchema.of("lines", 2, Column.of("id", ColumnType.BIGINT), Column.of("shop", ColumnType.TEXT));

    @Test
    void aCompositeKeyIsTakenInEveryUsualSpelling() {
        for (String typed : List.of(
                "42,a",
                " 42 , a ",
                "(42, 'a')",
                "[42,\"a\"]",
                "[\"42\", \"a\"]",
                "[42,a]",
                "SHOP = 'a', id=42",
                "store=a,no=042")) {
            assertThat(new TypedKey(typed).in(PAIR, List.of("no", "store")))
                    .as(typed)
                    .startsWith("[42,\"a\"]");
        }
        assertThat(new TypedKey("1,'it''s, so'").in(PAIR, List.of())).containsExactly("[1,\"it's, so\"]");
    }

    @Test
    void aValueIsSpelledAsItsColumnsRecordsSpellIt() {
        assertThat(one(new ColumnType.Decimal(8, 2), "42.50")).containsExactly("[42.5]");
        assertThat(one(ColumnType.BIGINT, "-7")).containsExactly("[-7]");
        assertThat(one(new ColumnType.Text(5, true, false), "ab  ")).containsExactly("[\"ab\"]");
        assertThat(one(new ColumnType.Timestamp(3), "2027-01-02 08:00")).containsExactly("[\"2027-01-02T08:00:00\"]");
        assertThat(one(new ColumnType.Moment(6), "2027-01-02 09:00:00+01"))
                .containsExactly("[\"2027-01-02T08:00:00Z\"]");
        assertThat(one(new ColumnType.Uuid(), "5F0C2D0E-6F0B-4A53-9D5B-0D1C7A1F3E11"))
                .containsExactly("[\"5f0c2d0e-6f0b-4a53-9d5b-0d1c7a1f3e11\"]");
        assertThat(one(ColumnType.BLOB, "0x0AFF")).containsExactly("[\"0aff\"]");
        assertThat(one(ColumnType.BLOB, "\\x0aff")).containsExactly("[\"0aff\"]");
    }

    @Test
    void anyTextIsFoundAsItStandsAndByItsRecordsKey() {
        Random random = new Random(1);
        for (int i = 0; i < 2000; i++) {
            String text = random.ints(1 + random.nextInt(8), 0, 14)
                    .mapToObj(at -> "a1 ,='\"[]()\\\né".substring(at, at + 1))
                    .collect(Collectors.joining());
            String single = new Keys(table(ColumnType.TEXT)).text(new Object[] {text});
            String pair = new Keys(PAIR).text(new Object[] {7L, text});
            assertThat(one(ColumnType.TEXT, text)).contains(single);
            assertThat(one(ColumnType.TEXT, single)).startsWith(single);
            assertThat(new TypedKey(pair).in(PAIR, List.of())).startsWith(pair);
        }
    }

    @Test
    void aKeyThatDoesNotFitIsRefusedWithTheKeysColumns() {
        assertThatThrownBy(() -> new TypedKey("42").in(PAIR, List.of()))
                .hasMessageContaining("(id BIGINT, shop ")
                .hasMessageContaining("Give 2 values");
        assertThatThrownBy(() -> one(ColumnType.BIGINT, "4x")).hasMessageStartingWith("Cannot read 4x as a key of t");
        assertThatThrownBy(() -> one(new ColumnType.Numeric(), "[1e999999999]")).isInstanceOf(BadTraceException.class);
    }

    private static List<String> one(ColumnType type, String typed) {
        return new TypedKey(typed).in(table(type), List.of());
    }

    private static TableSchema table(ColumnType type) {
        return TableSchema.of("t", 1, Column.of("id", type));
    }
}
