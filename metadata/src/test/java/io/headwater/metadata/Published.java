package io.headwater.metadata;

import com.fasterxml.jackson.databind.JsonNode;
import io.headwater.testing.TestKafka;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.apache.kafka.clients.consumer.ConsumerRecord;

/** What the two topics of a broker hold about one service. */
record Published(TestKafka kafka, String service) {
    static JsonNode declaration(JsonNode event) {
        return event.at("/run/facets/headwater_declaration");
    }

    List<JsonNode> events() throws IOException {
        List<JsonNode> events = new ArrayList<>();
        for (ConsumerRecord<byte[], byte[]> record : kafka.records(MetadataTopics.METADATA)) {
            JsonNode event = Json.MAPPER.readTree(record.value());
            if (event.at("/job/name").asText().equals(service)) {
                events.add(event);
            }
        }
        return events;
    }

    List<String> says() throws IOException {
        return events().stream()
                .map(event -> declaration(event).get("says").asText())
                .toList();
    }

    InstanceStatus status() throws IOException {
        InstanceStatus newest = null;
        for (ConsumerRecord<byte[], byte[]> record : kafka.records(MetadataTopics.STATUS)) {
            if (Json.MAPPER.readTree(record.key()).get(1).asText().equals(service)) {
                newest = record.value() == null ? null : InstanceStatus.parse(record.value());
            }
        }
        return newest;
    }
}
