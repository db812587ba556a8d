package io.headwater.metadata;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ExecutionException;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.ConfigEntry;
import org.apache.kafka.clients.admin.CreateTopicsOptions;
import org.apache.kafka.clients.admin.CreateTopicsResult;
import org.apache.kafka.clients.admin.DescribeClusterOptions;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.common.errors.ApiException;
import org.apache.kafka.common.errors.RetriableException;
import org.apache.kafka.common.errors.UnsupportedVersionException;

/**
 * Creates topics that outlive a broker. Kafka's own defaults, one replica and one in sync, lose acknowledged records with
 * that broker, while the source has already been told that it may forget them.
 */
public final class Replication {
    private static final String MIN_IN_SYNC = "min.insync.replicas";
    private static final int REPLICAS = 3;
    private static final int IN_SYNC = 2;

    /** How many replicas a topic has, and how many of them must have a record before it counts as written. */
    private record Level(int replicas, int inSync) {}

    private Replication() {}

    /**
     * Creates the topics with three replicas or as many as there are brokers, and from three on with two in sync. The
     * cluster's defaults count where they are higher, and what a topic itself asks for always does.
     *
     * @throws ExecutionException with Kafka's refusal or timeout as its cause
     */
    public static CreateTopicsResult create(Admin admin, List<NewTopic> topics)
            throws ExecutionException, InterruptedException {
        int brokers = brokers(admin);
        if (brokers == 1 || topics.isEmpty()) {
            return admin.createTopics(topics);
        }
        Level usual = usual(admin, topics.get(0).name());
        List<NewTopic> replicated = new ArrayList<>();
        for (NewTopic topic : topics) {
            int replicas = topic.replicationFactor() > 0
                    ? topic.replicationFactor()
                    : Math.max(usual.replicas, Math.min(REPLICAS, brokers));
            Map<String, String> settings = new HashMap<>(Objects.requireNonNullElse(topic.configs(), Map.of()));
            if (replicas >= REPLICAS && usual.inSync < IN_SYNC) {
                settings.putIfAbsent(MIN_IN_SYNC, String.valueOf(IN_SYNC));
            }
            replicated.add(new NewTopic(topic.name(), topic.numPartitions(), (short) replicas).configs(settings));
        }
        return admin.createTopics(replicated);
    }

    /** Those that are down count too, or a topic would be weaker for ever. Before Kafka 4 they cannot be seen. */
    private static int brokers(Admin admin) throws ExecutionException, InterruptedException {
        try {
            return admin.describeCluster(new DescribeClusterOptions().includeFencedBrokers(true))
                    .nodes()
                    .get()
                    .size();
        } catch (ExecutionException e) {
            if (e.getCause() instanceof UnsupportedVersionException) {
                return admin.describeCluster().nodes().get().size();
            }
            throw e;
        }
    }

    /** A dry run shows the cluster's defaults, with no right beyond those on the topic. A refusal shows nothing. */
    private static Level usual(Admin admin, String topic) throws ExecutionException, InterruptedException {
        CreateTopicsResult trial = admin.createTopics(
                List.of(new NewTopic(topic, 1, (short) -1)), new CreateTopicsOptions().validateOnly(true));
        try {
            ConfigEntry inSync = trial.config(topic).get().get(MIN_IN_SYNC);
            return new Level(
                    trial.replicationFactor(topic).get(), inSync == null ? 1 : Integer.parseInt(inSync.value()));
        } catch (ExecutionException e) {
            if (e.getCause() instanceof ApiException && !(e.getCause() instanceof RetriableException)) {
                return new Level(1, 1);
            }
            throw e;
        }
    }
}
