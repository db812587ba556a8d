package io.headwater.example.library;

import io.headwater.schematypes.Change;
import io.headwater.schematypes.ChangeType;
import io.headwater.schematypes.Column;
import io.headwater.schematypes.ColumnType;
import io.headwater.schematypes.TableSchema;
import io.headwater.wire.ChangeSerializer;
import io.headwater.wire.Keys;
import io.headwater.wire.Registries;
import io.headwater.wire.SchemaRegistry;
import java.math.BigDecimal;
import java.util.Map;
import java.util.concurrent.ExecutionException;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.serialization.ByteArraySerializer;

/** Writes a typed row to the topic {@code prices}. Its argument is the address of a Kafka broker. */
public final class Prices {
    private Prices() {}

    public static void main(String[] arguments) throws InterruptedException, ExecutionException {
        TableSchema prices = TableSchema.of(
                "prices",
                1, // The first column is the key.
                Column.of("sku", ColumnType.varchar(12)),
                Column.of("price", new ColumnType.Decimal(9, 2)).withNullable(false));
        Map<String, Object> kafka = Map.of("bootstrap.servers", arguments[0], "schema.registry.url", "built-in");
        try (SchemaRegistry registry = Registries.open(kafka);
                var producer = new KafkaProducer<>(kafka, new ByteArraySerializer(), new ChangeSerializer(registry))) {
            Change row = Change.of(ChangeType.INSERT, prices, "A-1", new BigDecimal("19.90"));
            producer.send(new ProducerRecord<>("prices", Keys.of(row), row)).get();
        }
    }
}
