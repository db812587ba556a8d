package io.headwater.example.library;

import static org.assertj.core.api.Assertions.assertThat;

import io.headwater.app.Main;
import io.headwater.testing.TestDatabase;
import io.headwater.testing.TestKafka;
import io.headwater.testing.TestPostgres;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class PricesTest {
    @TempDir
    Path folder;

    @Test
    void theLoaderCreatesTheTableThatTheExampleDescribes() throws Exception {
        TestKafka kafka = TestKafka.shared();
        TestDatabase warehouse = TestPostgres.shared().database();
        kafka.createTopic("prices", 1);
        Prices.main(new String[] {kafka.bootstrapServers()});

        Path file = folder.resolve("pipeline.yaml");
        Files.writeString(
                file,
                Files.readString(Path.of("pipeline.yaml"))
                        .replace("${KAFKA:-localhost:9092}", kafka.bootstrapServers())
                        .replace("${WAREHOUSE_URL}", warehouse.url())
                        .replace("${WAREHOUSE_USER}", warehouse.user()));
        assertThat(Main.commandLine().execute("run", file.toString(), "--until-caught-up"))
                .isZero();

        assertThat(warehouse.rows("SELECT * FROM prices")).containsExactly("A-1|19.90");
        assertThat(warehouse.rows("SELECT format_type(atttypid, atttypmod), attnotnull FROM pg_attribute"
                        + " WHERE attrelid = 'prices'::regclass AND attnum > 0 ORDER BY attnum"))
                .containsExactly("character varying(12)|t", "numeric(9,2)|t");
    }
}
