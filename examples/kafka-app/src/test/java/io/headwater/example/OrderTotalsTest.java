package io.headwater.example;

import static io.headwater.testing.Eventually.eventually;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.headwater.metadata.InstanceStatus;
import io.headwater.metadata.MetadataTopics;
import io.headwater.metadata.ServiceState;
import io.headwater.testing.TestKafka;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.List;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class OrderTotalsTest {
    private final TestKafka kafka = TestKafka.shared();

    @Test
    void sumsOrdersAndRegistersItselfUntilItIsStopped(@TempDir Path folder) throws Exception {
        kafka.createTopic("orders", 1);
        try (var producer = kafka.producer()) {
            for (long cents : new long[] {250, 100_000}) {
                byte[] amount = ByteBuffer.allocate(Long.BYTES).putLong(cents).array();
                producer.send(new ProducerRecord<>("orders", "c1".getBytes(UTF_8), amount))
                        .get();
            }
        }
        Process app = new ProcessBuilder(
                        Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                        "-XX:TieredStopAtLevel=1",
                        "-Djava.io.tmpdir=" + folder,
                        "-cp",
                        System.getProperty("java.class.path"),
                        OrderTotals.class.getName(),
                        kafka.bootstrapServers())
                .redirectErrorStream(true)
                .redirectOutput(folder.resolve("log").toFile())
                .start();
        try {
            eventually(() -> assertThat(kafka.records("order-totals"))
                    .extracting(record -> ByteBuffer.wrap(record.value()).getLong())
                    .endsWith(100_250L));
            eventually(() -> assertThat(status().state()).isEqualTo(ServiceState.RUNNING));
            app.destroy();
            app.waitFor();
        } finally {
            app.destroyForcibly();
        }

        assertThat(kafka.records(MetadataTopics.METADATA))
                .extracting(record -> new String(record.value(), UTF_8))
                .satisfiesExactly(
                        flow -> assertThat(flow).contains("large-orders", "\"certainty\":\"inferred\""),
                        flow -> assertThat(flow).contains("order-totals", "sum(amount)", "pii"),
                        list -> assertThat(list)
                                .contains(
                                        "\"integration\":\"KAFKA\"",
                                        "team-orders",
                                        "order-totals-app-totals-changelog"),
                        end -> assertThat(end).contains("\"says\":\"end\""));
        assertThat(status().state()).isEqualTo(ServiceState.STOPPED);
        assertThat(status().rows()).isEqualTo(2);
        assertThat(status().instance().pid()).isEqualTo(app.pid());
        assertThat(status().groups()).isEqualTo(List.of("order-totals-app"));
    }

    private InstanceStatus status() throws Exception {
        var records = kafka.records(MetadataTopics.STATUS);
        return InstanceStatus.parse(records.get(records.size() - 1).value());
    }
}
