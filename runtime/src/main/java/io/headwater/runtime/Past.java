package io.headwater.runtime;

import io.headwater.metadata.MetadataTopics;
import io.headwater.wire.Topics;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.AuthorizationException;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;

/**
 * Whether a service has ever worked, in any process. If it has, a database that does not answer is down; if not, its
 * address is more likely mistyped. A service declares itself only once it has reached its database.
 */
final class Past {
    private static final Duration PATIENCE = Duration.ofSeconds(30);

    private Past() {}

    /** What Kafka cannot tell just now counts as a yes, so that the service tries again and asks again. */
    static boolean mayHaveWorked(Cluster cluster, String pipeline, String service) {
        try {
            return isDeclared(cluster, MetadataTopics.key(pipeline, service));
        } catch (AuthorizationException e) {
            return false;
        } catch (KafkaException e) {
            return true;
        }
    }

    private static boolean isDeclared(Cluster cluster, byte[] key) {
        List<TopicPartition> partitions =
                Topics.describe(cluster.admin(), List.of(MetadataTopics.METADATA)).values().stream()
                        .flatMap(topic -> Topics.partitions(topic).stream())
                        .toList();
        if (partitions.isEmpty()) {
            return false;
        }
        Map<TopicPartition, Long> ends = Topics.ends(cluster.admin(), partitions);
        Map<String, Object> settings = cluster.settings(
                Map.of("fetch.max.wait.ms", 10), Map.of("auto.offset.reset", "earliest", "enable.auto.commit", false));
        try (var events = new KafkaConsumer<>(settings, new ByteArrayDeserializer(), new ByteArrayDeserializer())) {
            events.assign(partitions);
            Every limit = new Every(PATIENCE).restart();
            while (ends.entrySet().stream().anyMatch(end -> events.position(end.getKey()) < end.getValue())) {
                for (ConsumerRecord<byte[], byte[]> event : events.poll(Duration.ofMillis(50))) {
                    if (Arrays.equals(event.key(), key)) {
                        return true;
                    }
                }
                if (limit.due()) {
                    return true;
                }
            }
            return false;
        }
    }
}
