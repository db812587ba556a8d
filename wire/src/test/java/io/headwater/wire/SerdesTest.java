package io.headwater.wire;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.headwater.schematypes.Change;
import io.headwater.schematypes.ChangeType;
import io.headwater.schematypes.Column;
import io.headwater.schematypes.ColumnType;
import io.headwater.schematypes.TableSchema;
import io.headwater.testing.TestKafka;
import java.math.BigDecimal;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.apache.avro.Schema;
import org.junit.jupiter.api.Test;

class SerdesTest {
    @Test
    void aRecordIsReadByItsWritersScale() {
        Map<String, Object> settings = TestKafka.shared().settings();
        settings.put("schema.registry.url", "built-in");
        try (ChangeSerializer out = new ChangeSerializer();
                ChangeDeserializer in = new ChangeDeserializer()) {
            out.configure(settings, false);
            in.configure(settings, false);
            byte[] before = out.serialize("scale", amount(6, 2, "12.34"));
            byte[] after = out.serialize("scale", amount(8, 4, "12.3456"));

            assertThat(in.deserialize("scale", after).row()).containsExactly(new BigDecimal("12.3456"));
            assertThat(in.deserialize("scale", before).row()).containsExactly(new BigDecimal("12.34"));
        }
    }

    @Test
    void registriesThatRaceGiveTheSameIds() {
        List<Schema> schemas = IntStream.range(1, 15)
                .mapToObj(size -> Schema.createFixed("f", null, null, size))
                .toList();
        List<CompletableFuture<List<Integer>>> racers = IntStream.range(0, 3)
                .mapToObj(racer -> CompletableFuture.supplyAsync(
                        () -> {
                            try (TopicRegistry registry =
                                    new TopicRegistry(TestKafka.shared().settings())) {
                                return schemas.stream()
                                        .map(schema -> registry.register("race", schema))
                                        .toList();
                            }
                        },
                        work -> new Thread(work).start()))
                .toList();

        List<Integer> ids = racers.get(0).join();
        assertThat(racers).allSatisfy(racer -> assertThat(racer.join()).isEqualTo(ids));
        try (TopicRegistry later = new TopicRegistry(TestKafka.shared().settings())) {
            assertThat(later.versions("race")).isEqualTo(ids).doesNotHaveDuplicates();
            assertThat(later.schema(ids.get(3))).contains(schemas.get(3));
        }
    }

    @Test
    void damagedBytesAreRefusedAsUnreadable() {
        try (TopicRegistry registry = new TopicRegistry(TestKafka.shared().settings())) {
            ChangeDeserializer in = new ChangeDeserializer(registry);
            byte[] good = new ChangeSerializer(registry).serialize("damage", amount(6, 2, "1.00"));

            assertThatThrownBy(() -> in.deserialize("damage", new byte[] {'{', '}'}))
                    .hasMessageContaining("wire format");
            assertThatThrownBy(() -> in.deserialize("damage", new byte[] {0, 1, 0, 0, 0}))
                    .hasMessageContaining("no schema 16777216");
            for (int length = 5; length <= good.length + 1; length++) {
                byte[] cut = Arrays.copyOf(good, length == good.length ? length + 2 : length);
                assertThatThrownBy(() -> in.deserialize("damage", cut)).isInstanceOf(UnreadableRecordException.class);
            }
            // A length of two gigabytes must be refused before anything is allocated for it.
            byte[] huge = Arrays.copyOf(good, 11);
            System.arraycopy(new byte[] {2, -2, -128, -128, -128, 14}, 0, huge, 5, 6);
            assertThatThrownBy(() -> in.deserialize("damage", huge)).isInstanceOf(UnreadableRecordException.class);

            Random random = new Random(5);
            for (int i = 0; i < 2000; i++) {
                byte[] damaged = good.clone();
                damaged[5 + random.nextInt(good.length - 5)] = (byte) random.nextInt();
                try {
                    assertThat(in.deserialize("damage", damaged).row()).hasSize(1);
                } catch (UnreadableRecordException refused) {
                    assertThat(refused.getMessage()).isNotBlank();
                }
            }
        }
    }

    private static Change amount(int precision, int scale, String value) {
        TableSchema table = TableSchema.of("t", 0, Column.of("v", new ColumnType.Decimal(precision, scale)));
        return Change.of(ChangeType.INSERT, table, new BigDecimal(value));
    }
}
