package io.headwater.testing;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import org.apache.kafka.clients.producer.ProducerRecord;
import org.junit.jupiter.api.Test;

class ServersTest {
    @Test
    void theBrokerKeepsWhatItIsSent() throws Exception {
        TestKafka kafka = TestKafka.shared();
        kafka.createTopic("t", 2);
        try (var producer = kafka.producer()) {
            producer.send(new ProducerRecord<>("t", "v".getBytes(UTF_8))).get();
        }
        assertThat(kafka.records("t"))
                .extracting(r -> new String(r.value(), UTF_8))
                .containsExactly("v");
    }

    @Test
    void postgresDecodesLogically() {
        assertThat(TestPostgres.shared().database().rows("SHOW wal_level")).containsExactly("logical");
    }
}
