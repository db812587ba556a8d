package io.headwater.databases;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.core.io.JsonStringEncoder;
import io.headwater.databases.postgres.PostgresDialect;
import io.headwater.schematypes.Column;
import io.headwater.schematypes.ColumnType;
import io.headwater.schematypes.ColumnType.Decimal;
import io.headwater.schematypes.ColumnType.Timestamp;
import io.headwater.schematypes.TableSchema;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** What each engine's writer does with keys, limits and values that the database would mend in silence. */
class WriterContractTest {
    private static final List<String> AWKWARD =
            "'\"\\{},; \t\n\r?%_é😀a".codePoints().mapToObj(Character::toString).toList();

    static Stream<Site> targets() throws SQLException {
        return Site.targets().stream();
    }

    @ParameterizedTest
    @MethodSource("targets")
    void keysThatOnlyLookAlikeStayApartThroughEveryWrite(Site site) throws SQLException {
        TableSchema table = site.create(TableSchema.of(
                "t_keys",
                2,
                Column.of("key", ColumnType.TEXT),
                Column.of("b`t ?", ColumnType.BIGINT),
                Column.of("select", ColumnType.varchar(9))));
        try (TableWriter writer = site.dialect().writer(site.connection(), table)) {
            writer.insert(List.of(row("re", 1L, "a"), row("RE", 1L, "b"), row("ré", 1L, "c"), row("re ", 1L, "d")));
            writer.upsert(List.of(row("RE", 1L, null), row("re", 2L, "e")));
            writer.update(List.of(row("ré", 1L, "f"), row("Re", 1L, "absent")));
            writer.delete(List.of(row("re", 1L, null), row("rE", 1L, null)));
            assertThatThrownBy(() -> writer.insert(List.<@Nullable Object[]>of(row("re ", 1L, "secret"))))
                    .isInstanceOfSatisfying(
                            SQLException.class, e -> assertThat(e.getSQLState()).isEqualTo("23505"))
                    .hasMessageNotContaining("secret");
        }
        assertThat(site.read(table, "").stream().map(Arrays::toString))
                .containsExactlyInAnyOrder("[RE, 1, null]", "[ré, 1, f]", "[re , 1, d]", "[re, 2, e]");
    }

    @Test
    void postgresKeepsTheOrderInWhichRowsHandOnAUniqueValue() throws SQLException {
        Site site = Site.targets().stream()
                .filter(target -> target.dialect() instanceof PostgresDialect)
                .findFirst()
                .orElseThrow();
        TableSchema table = site.create(
                TableSchema.of("t_ranks", 1, Column.of("id", ColumnType.BIGINT), Column.of("rank", ColumnType.BIGINT)));
        Sql.execute(site.connection(), "CREATE UNIQUE INDEX ON t_ranks (rank)");
        List<@Nullable Object[]> lastFirst = LongStream.range(0, 2000)
                .map(i -> 1999 - i)
                .mapToObj(id -> row(id, id + 1))
                .toList();
        try (TableWriter writer = site.dialect().writer(site.connection(), table)) {
            writer.insert(LongStream.range(0, 2000).mapToObj(id -> row(id, id)).toList());
            writer.upsert(lastFirst);
        }
        assertThat(Site.texts(site.read(table, ""))).containsExactlyInAnyOrderElementsOf(Site.texts(lastFirst));
    }

    @ParameterizedTest
    @MethodSource("targets")
    void aValueIsNeverRoundedOrCut(Site site) throws SQLException {
        TableSchema table = site.create(TableSchema.of(
                "t_unfit",
                1,
                Column.of("id", ColumnType.BIGINT),
                Column.of("n", new Decimal(4, 2)),
                Column.of("s", ColumnType.varchar(2)),
                Column.of("t", new Timestamp(3)),
                Column.of("e", new ColumnType.Elapsed(3))));
        for (@Nullable
        Object[] row : List.of(
                row(7L, new BigDecimal("1.234"), null, null, null),
                row(7L, null, "ab   ", null, null),
                row(7L, null, null, LocalDateTime.parse("2024-01-01T00:00:00.0005"), null))) {
            assertThatThrownBy(() -> site.insert(table, List.<@Nullable Object[]>of(row)))
                    .isInstanceOf(UnfitValueException.class)
                    .hasMessageContaining("the key (7)");
        }
        if (!site.dialect().engine().equals("h2")) {
            List<@Nullable Object[]> fine = List.<@Nullable Object[]>of(row(7L, null, null, null, Duration.ofNanos(1)));
            assertThatThrownBy(() -> site.insert(table, fine)).isInstanceOf(UnfitValueException.class);
        }
        assertThat(site.read(table, "")).isEmpty();
    }

    @ParameterizedTest
    @MethodSource("targets")
    void aRowMayBeWiderThanTheEnginesPages(Site site) throws SQLException {
        int[] lengths = IntStream.range(0, 120).map(i -> i < 10 ? 9000 : 60).toArray();
        TableSchema table = site.create(TableSchema.of(
                "t_wide",
                1,
                IntStream.range(0, lengths.length)
                        .mapToObj(i -> Column.of("c" + i, ColumnType.varchar(i == 0 ? 600 : lengths[i])))
                        .toArray(Column[]::new)));
        // Unlike Oracle, H2 counts UTF-16 units.
        String character = site.isReal() ? "😀" : "数";
        Object[] full = IntStream.range(0, lengths.length)
                .mapToObj(i -> character.repeat(i == 0 ? 600 : lengths[i]))
                .toArray();
        site.insert(table, List.<@Nullable Object[]>of(full));
        assertThat(site.read(table, "").get(0)).isEqualTo(full);
    }

    @ParameterizedTest
    @MethodSource("targets")
    void manyRowsTakeSeveralStatements(Site site) throws SQLException {
        TableSchema table = site.create(TableSchema.of(
                "t_many", 1, Column.of("id", ColumnType.BIGINT), Column.of("v", ColumnType.varchar(300))));
        List<@Nullable Object[]> rows = LongStream.range(0, 3000)
                .mapToObj(id -> row(id, "x".repeat(290) + id))
                .toList();
        try (TableWriter writer = site.dialect().writer(site.connection(), table)) {
            writer.upsert(rows);
            writer.delete(rows.subList(0, 1001));
        }
        assertThat(Site.texts(site.read(table, ""))).isEqualTo(Site.texts(rows.subList(1001, 3000)));
    }

    @ParameterizedTest
    @MethodSource("targets")
    void randomValuesComeBackAsTheyWere(Site site) throws SQLException {
        TableSchema table = site.create(TableSchema.of(
                "t_random",
                1,
                Column.of("id", ColumnType.BIGINT),
                Column.of("n", new Decimal(38, 10)),
                Column.of("f", ColumnType.REAL),
                Column.of("d", ColumnType.DOUBLE),
                Column.of("s", ColumnType.varchar(20)),
                Column.of("b", new ColumnType.Binary(20, false)),
                Column.of("t", new ColumnType.Moment(6)),
                Column.of("e", new ColumnType.Elapsed(6)),
                Column.of("bits", new ColumnType.Bits(64, true)),
                Column.of("a", new ColumnType.Array(ColumnType.TEXT))));
        Random random = new Random(5);
        List<@Nullable Object[]> rows = new ArrayList<>();
        for (long id = 0; id < 300; id++) {
            String text = random.ints(1 + random.nextInt(8), 0, AWKWARD.size())
                    .mapToObj(AWKWARD::get)
                    .collect(Collectors.joining());
            rows.add(row(
                    id,
                    new BigDecimal(new BigInteger(random.nextInt(120), random), 10).negate(),
                    Math.scalb(random.nextFloat() - 0.5f, random.nextInt(-100, 100)),
                    Math.scalb(random.nextDouble() - 0.5, random.nextInt(-900, 900)),
                    text,
                    BigInteger.valueOf(random.nextLong()).toByteArray(),
                    Instant.EPOCH.plus(random.nextLong(-1L << 53, 1L << 57), ChronoUnit.MICROS),
                    Duration.of(random.nextLong(-1L << 41, 1L << 41) >> random.nextInt(40), ChronoUnit.MICROS),
                    new BigInteger(64, random).setBit(64).toString(2).substring(1),
                    "[null,\"" + String.valueOf(JsonStringEncoder.getInstance().quoteAsString(text)) + "\"]"));
        }
        site.insert(table, rows);
        assertThat(Site.texts(site.read(table, ""))).containsExactlyElementsOf(Site.texts(rows));
    }

    private static @Nullable Object[] row(@Nullable Object... values) {
        return values;
    }
}
