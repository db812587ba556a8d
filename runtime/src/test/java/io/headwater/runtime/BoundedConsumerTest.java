package io.headwater.runtime;

import static org.assertj.core.api.Assertions.assertThat;

import io.headwater.testing.TestKafka;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.junit.jupiter.api.Test;

class BoundedConsumerTest {
    @Test
    void largeRecordsComeAFewAtATimeAndEachOnce() throws Exception {
        TestKafka kafka = TestKafka.shared();
        kafka.createTopic("large", 2);
        Map<String, Object> settings = kafka.settings();
        settings.putAll(TopicSettings.PRODUCER_DEFAULTS);
        try (var producer = new KafkaProducer<>(settings, new ByteArraySerializer(), new ByteArraySerializer())) {
            for (int i = 0; i < 30; i++) {
                var unused =
                        producer.send(new ProducerRecord<>("large", i % 2, new byte[] {(byte) i}, new byte[1 << 20]));
            }
        }

        List<Integer> keys = new ArrayList<>();
        settings.put("auto.offset.reset", "earliest");
        try (BoundedConsumer consumer = new BoundedConsumer(settings)) {
            consumer.assign(List.of(new TopicPartition("large", 0), new TopicPartition("large", 1)));
            while (keys.size() < 30) {
                ConsumerRecords<byte[], byte[]> records = consumer.poll(Duration.ofMillis(100));
                assertThat(records.count()).isLessThanOrEqualTo(4);
                records.forEach(record -> keys.add((int) record.key()[0]));
            }
        }
        assertThat(keys)
                .containsExactlyInAnyOrderElementsOf(
                        IntStream.range(0, 30).boxed().toList());
    }
}
