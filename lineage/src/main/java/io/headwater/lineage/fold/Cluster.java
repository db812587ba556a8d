package io.headwater.lineage.fold;

import io.headwater.metadata.MetadataTopics;
import io.headwater.metadata.Replication;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.ExecutionException;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.admin.TopicDescription;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.common.errors.TopicExistsException;
import org.apache.kafka.common.errors.UnknownTopicOrPartitionException;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.apache.kafka.common.serialization.ByteArraySerializer;

/** The server's way into Kafka, once its topics exist. */
public final class Cluster implements AutoCloseable {
    /** What the fold writes and every server reads. One partition keeps a statement ahead of those that refer to it. */
    public static final String REVISIONS = "_headwater.revisions";

    static final int MAX_RECORD_BYTES = MetadataTopics.MAX_EVENT_BYTES + (1 << 20);
    private static final int TIMEOUT_MILLIS = 15_000;
    private static final List<String> NOT_INHERITED = List.of(
            "group.id",
            "group.instance.id",
            "group.protocol",
            "transactional.id",
            "interceptor.classes",
            "isolation.level",
            "enable.auto.commit",
            "acks",
            "linger.ms",
            "enable.idempotence");

    private final Map<String, Object> settings;
    private final Admin admin;
    private final String foldGroup;

    private Cluster(Map<String, Object> settings, Admin admin, String foldGroup) {
        this.settings = settings;
        this.admin = admin;
        this.foldGroup = foldGroup;
    }

    /** Creates the topics that are missing. */
    public static Cluster open(Map<String, ?> kafkaSettings) throws ExecutionException, InterruptedException {
        Map<String, Object> settings = new HashMap<>(kafkaSettings);
        NOT_INHERITED.forEach(settings::remove);
        settings.put("client.id", "headwater-lineage");
        settings.put("metric.reporters", "");
        settings.put("enable.metrics.push", false);
        settings.put("request.timeout.ms", TIMEOUT_MILLIS);
        settings.put("default.api.timeout.ms", TIMEOUT_MILLIS);
        Admin admin = Admin.create(settings);
        try {
            MetadataTopics.create(admin);
            // With the topic's id in the group's name, a deleted topic is folded anew from the first event.
            return new Cluster(
                    settings, admin, "_headwater.lineage-" + revisions(admin).topicId());
        } catch (ExecutionException | InterruptedException | RuntimeException e) {
            admin.close(Duration.ZERO);
            throw e;
        }
    }

    public Admin admin() {
        return admin;
    }

    public Object bootstrapServers() {
        return Objects.requireNonNull(settings.get("bootstrap.servers"));
    }

    String foldGroup() {
        return foldGroup;
    }

    Map<String, Object> settings() {
        return new HashMap<>(settings);
    }

    KafkaConsumer<byte[], byte[]> consumer() {
        Map<String, Object> all = settings();
        all.put("isolation.level", "read_committed");
        all.put("auto.offset.reset", "earliest");
        all.put("allow.auto.create.topics", false);
        all.put("max.poll.records", 2_000);
        return new KafkaConsumer<>(all, new ByteArrayDeserializer(), new ByteArrayDeserializer());
    }

    KafkaProducer<byte[], byte[]> producer() {
        Map<String, Object> all = settings();
        // Neither order nor duplicates matter to the graph.
        all.put("enable.idempotence", false);
        all.put("acks", "all");
        // Events that arrive while one write is under way share the next: one partition, one flush of the broker's
        // disk.
        all.put("linger.ms", 0);
        all.put("max.in.flight.requests.per.connection", 1);
        all.put("partitioner.class", OnePartition.class);
        all.put("compression.type", "lz4");
        all.put("batch.size", 64 << 10);
        all.put("max.request.size", MAX_RECORD_BYTES);
        all.put("buffer.memory", 2L * MAX_RECORD_BYTES);
        all.put("max.block.ms", TIMEOUT_MILLIS);
        all.put("delivery.timeout.ms", TIMEOUT_MILLIS);
        return new KafkaProducer<>(all, new ByteArraySerializer(), new ByteArraySerializer());
    }

    @Override
    public void close() {
        admin.close(Duration.ZERO);
    }

    private static TopicDescription revisions(Admin admin) throws ExecutionException, InterruptedException {
        while (true) {
            try {
                return Objects.requireNonNull(admin.describeTopics(List.of(REVISIONS))
                        .allTopicNames()
                        .get()
                        .get(REVISIONS));
            } catch (ExecutionException e) {
                if (!(e.getCause() instanceof UnknownTopicOrPartitionException)) {
                    throw e;
                }
                create(admin);
            }
        }
    }

    private static void create(Admin admin) throws ExecutionException, InterruptedException {
        NewTopic topic = new NewTopic(REVISIONS, Optional.of(1), Optional.empty())
                .configs(Map.of(
                        "cleanup.policy", "delete",
                        "retention.ms", "-1",
                        "retention.bytes", "-1",
                        "max.message.bytes", String.valueOf(MAX_RECORD_BYTES)));
        try {
            Replication.create(admin, List.of(topic)).all().get();
        } catch (ExecutionException e) {
            if (!(e.getCause() instanceof TopicExistsException)) {
                throw e;
            }
        }
    }
}
