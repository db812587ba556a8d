package io.headwater.metadata;

import com.fasterxml.jackson.databind.JsonNode;
import io.headwater.testing.TestKafka;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;

/** What the two topics of a broker hold about one service. */
record Published(String bootstrapServers, String service) {
    static final String REPORTERS = "org.apache.kafka.common.metrics.JmxReporter," + LineageReporter.class.getName();

    /** On the shared broker. */
    Published(String service) {
        this(TestKafka.shared().bootstrapServers(), service);
    }

    static JsonNode declaration(JsonNode event) {
        return event.at("/run/facets/headwater_declaration");
    }

    List<JsonNode> events() throws IOException {
        List<JsonNode> events = new ArrayList<>();
        for (ConsumerRecord<byte[], byte[]> record : records(MetadataTopics.METADATA)) {
            events.add(Json.MAPPER.readTree(record.value()));
        }
        return events;
    }

    List<String> says() throws IOException {
        return events().stream()
                .map(event -> declaration(event).get("says").asText())
                .toList();
    }

    JsonNode lastList() throws IOException {
        return events().get(says().lastIndexOf("list"));
    }

    /** The flows that are held now, each like {@code [in] > [out] inferred}. */
    Set<String> flows() throws IOException {
        Map<String, String> held = new HashMap<>();
        for (JsonNode event : events()) {
            JsonNode flow = declaration(event).path("flow");
            if (flow.isObject()) {
                held.put(
                        flow.get("id").asText(),
                        names(event.get("inputs")) + " > " + names(event.get("outputs")) + " "
                                + flow.get("certainty").asText());
            } else if (declaration(event).has("held")) {
                held.keySet()
                        .retainAll(declaration(event)
                                .get("held")
                                .valueStream()
                                .map(JsonNode::asText)
                                .toList());
            }
        }
        return new TreeSet<>(held.values());
    }

    List<InstanceStatus> statuses() throws IOException {
        List<InstanceStatus> statuses = new ArrayList<>();
        for (ConsumerRecord<byte[], byte[]> record : records(MetadataTopics.STATUS)) {
            statuses.add(record.value() == null ? null : InstanceStatus.parse(record.value()));
        }
        return statuses;
    }

    InstanceStatus status() throws IOException {
        List<InstanceStatus> statuses = statuses();
        return statuses.get(statuses.size() - 1);
    }

    private static List<String> names(JsonNode datasets) {
        return datasets.valueStream()
                .map(dataset -> dataset.get("name").asText())
                .toList();
    }

    private List<ConsumerRecord<byte[], byte[]>> records(String topic) throws IOException {
        Map<String, Object> settings = Map.of("bootstrap.servers", bootstrapServers, "fetch.max.wait.ms", 5);
        List<ConsumerRecord<byte[], byte[]>> own = new ArrayList<>();
        try (var consumer = new KafkaConsumer<>(settings, new ByteArrayDeserializer(), new ByteArrayDeserializer())) {
            for (var info : consumer.partitionsFor(topic)) {
                TopicPartition partition = new TopicPartition(topic, info.partition());
                consumer.assign(List.of(partition));
                consumer.seek(partition, 0);
                for (long end = consumer.endOffsets(List.of(partition)).get(partition);
                        consumer.position(partition) < end; ) {
                    for (var record : consumer.poll(Duration.ofMillis(20))) {
                        if (Json.MAPPER.readTree(record.key()).get(1).asText().equals(service)) {
                            own.add(record);
                        }
                    }
                }
            }
        }
        return own;
    }
}
