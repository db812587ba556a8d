package io.headwater.app.rules;

import static io.headwater.app.rules.Shop.SALES;
import static io.headwater.app.rules.Shop.sale;
import static io.headwater.schematypes.ChangeType.INSERT;
import static io.headwater.schematypes.ChangeType.UPDATE;
import static io.headwater.testing.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import io.headwater.app.run.Runner;
import io.headwater.schematypes.Change;
import io.headwater.schematypes.ChangeType;
import io.headwater.schematypes.Origin;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class RuleServiceTest {
    private Shop shop;

    @BeforeEach
    void open(@TempDir Path folder) {
        shop = new Shop(folder);
    }

    @AfterEach
    void close() {
        shop.close();
    }

    @Test
    void rowsAndMarksKeepTheirPartitionsAndARestartRepeatsNothing() throws IOException {
        shop.steps("""
                - set: {gross: amount * 1.19}
                - check: amount is not negative
                  that: amount >= 0
                - filter: cust <> 9
                """);
        try (Runner runner = shop.start()) {
            shop.write(
                    "in",
                    2,
                    List.of(
                            sale(INSERT, 1, 10, 1),
                            sale(INSERT, 2, -1, 1),
                            Change.mark(ChangeType.SCHEMA, SALES, Origin.UNKNOWN)));
            assertThat(runner.catchUp()).isEmpty();
        }
        shop.write("in", 2, List.of(sale(UPDATE, 1, 10, 9), sale(UPDATE, 2, 1, 1)));
        assertThat(shop.catchUp()).isTrue();

        eventually(() -> assertThat(shop.read("out"))
                .containsExactly(
                        "0S", "0U[2, 1.00, 1, 1.1900]", "1I[1, 10.00, 1, 11.9000]", "1S", "1D[1, null, null, null]"));
        assertThat(shop.read("out.rejected"))
                .containsExactly("0I[0, 0, amount is not negative: amount >= 0 is false, null, 2, -1.00, 1]");
        assertThat(shop.kafka.records("_headwater.metadata"))
                .extracting(record -> new String(record.value(), StandardCharsets.UTF_8))
                .anySatisfy(
                        event -> assertThat(event).contains(shop.topic("out"), "amount * 1.19", "filter cust <> 9"));
    }
}
