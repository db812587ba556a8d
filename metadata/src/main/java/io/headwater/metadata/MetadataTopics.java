package io.headwater.metadata;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ExecutionException;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.common.KafkaFuture;
import org.apache.kafka.common.errors.TopicExistsException;
import org.apache.kafka.common.errors.UnknownTopicOrPartitionException;

/** The two topics that services describe themselves in. */
public final class MetadataTopics {
    /** OpenLineage events; a log that is never compacted and never expires. */
    public static final String METADATA = "_headwater.metadata";

    /** The newest {@link InstanceStatus} of each instance. */
    public static final String STATUS = "_headwater.status";

    /** The version of the status record and of Headwater's own facets. */
    public static final int FORMAT_VERSION = 1;

    /** The size of the largest event that {@link #METADATA} takes. */
    public static final int MAX_EVENT_BYTES = 16 << 20;

    private static final int METADATA_PARTITIONS = 4;

    private MetadataTopics() {}

    /** The record key for a job's or a dataset's events: {@code ["namespace","name"]}. */
    public static byte[] key(String namespace, String name) {
        return Json.bytes(List.of(namespace, name));
    }

    /**
     * Creates whichever of the two topics is missing. Where both exist, the right to describe them is enough.
     *
     * @throws ExecutionException with Kafka's refusal or timeout as its cause
     */
    public static void create(Admin admin) throws ExecutionException, InterruptedException {
        List<String> missing = new ArrayList<>();
        for (var topic : admin.describeTopics(List.of(METADATA, STATUS))
                .topicNameValues()
                .entrySet()) {
            if (failsWith(topic.getValue(), UnknownTopicOrPartitionException.class)) {
                missing.add(topic.getKey());
            }
        }
        if (missing.isEmpty()) {
            return;
        }
        List<NewTopic> topics = missing.stream().map(MetadataTopics::definition).toList();
        for (KafkaFuture<Void> creation :
                Replication.create(admin, topics).values().values()) {
            failsWith(creation, TopicExistsException.class);
        }
    }

    private static NewTopic definition(String name) {
        if (name.equals(METADATA)) {
            return new NewTopic(name, Optional.of(METADATA_PARTITIONS), Optional.empty())
                    .configs(Map.of(
                            "cleanup.policy", "delete",
                            "retention.ms", "-1",
                            "retention.bytes", "-1",
                            "max.message.bytes", String.valueOf(MAX_EVENT_BYTES)));
        }
        return new NewTopic(name, Optional.of(1), Optional.empty())
                .configs(Map.of(
                        "cleanup.policy", "compact,delete",
                        "retention.ms", "86400000",
                        "segment.ms", "600000",
                        "segment.bytes", "16777216",
                        "min.cleanable.dirty.ratio", "0.1"));
    }

    private static boolean failsWith(KafkaFuture<?> future, Class<? extends Exception> expected)
            throws ExecutionException, InterruptedException {
        try {
            future.get();
            return false;
        } catch (ExecutionException e) {
            if (expected.isInstance(e.getCause())) {
                return true;
            }
            throw e;
        }
    }
}
