package io.headwater.lineage.observe;

import io.headwater.lineage.event.About;
import io.headwater.lineage.event.Column;
import io.headwater.lineage.event.DatasetName;
import io.headwater.lineage.event.Mention;
import io.headwater.lineage.graph.Dataset;
import io.headwater.lineage.graph.Estate;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.ExecutionException;
import java.util.function.Function;
import org.apache.avro.Schema;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.common.errors.UnknownTopicOrPartitionException;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Compares the cluster's topics, and their schemas in the registry, with what was seen last. */
final class TopicObserver {
    private static final Logger LOG = LoggerFactory.getLogger(TopicObserver.class);

    private final Admin admin;
    private final Estate estate;
    private final Function<String, @Nullable Schema> schemas;
    private final Set<String> warnedOf = new HashSet<>();
    private int failuresInARow;

    TopicObserver(Admin admin, Estate estate, Function<String, @Nullable Schema> schemas) {
        this.admin = admin;
        this.estate = estate;
        this.schemas = schemas;
    }

    /** Kafka's, Confluent's and Headwater's own topics and groups start with an underscore. */
    static boolean isPlumbing(String name) {
        return name.startsWith("__")
                || name.startsWith("_headwater")
                || name.startsWith("_confluent")
                || name.equals("_schemas");
    }

    /** The topics that exist, and those that did when last seen. */
    List<String> names(String clusterId) throws ExecutionException, InterruptedException {
        Set<String> names = new TreeSet<>(admin.listTopics().names().get());
        names.removeIf(TopicObserver::isPlumbing);
        names.addAll(estate.read(view -> view.topics(clusterId)
                .map(topic -> view.facts(topic).observation())
                .filter(seen -> seen != null && !seen.gone())
                .map(seen -> seen.dataset().name())
                .toList()));
        failuresInARow = 0;
        return List.copyOf(names);
    }

    List<Mention> changes(DatasetName cluster, List<String> topics) throws InterruptedException {
        List<Mention> changes = new ArrayList<>();
        var descriptions = admin.describeTopics(topics).topicNameValues();
        for (String topic : topics) {
            int partitions = 0;
            try {
                partitions = Objects.requireNonNull(descriptions.get(topic))
                        .get()
                        .partitions()
                        .size();
            } catch (ExecutionException e) {
                if (!(e.getCause() instanceof UnknownTopicOrPartitionException)) {
                    // A topic that this server may not describe has not gone.
                    continue;
                }
            }
            Mention seen = lastSeen(Objects.requireNonNull(cluster.clusterId()), topic);
            List<Column> known = seen == null ? List.of() : seen.columns();
            List<Column> columns = partitions == 0 ? List.of() : columns(topic, known);
            if (partitions != (seen == null ? 0 : seen.partitions()) || !columns.equals(known)) {
                changes.add(new Mention(
                        cluster.withName(topic),
                        Mention.Role.OBSERVED,
                        null,
                        columns,
                        About.UNSAID,
                        List.of(),
                        partitions == 0,
                        partitions));
            }
        }
        return changes;
    }

    private @Nullable Mention lastSeen(String clusterId, String name) {
        return estate.read(view -> {
                    Dataset topic = view.topic(clusterId, name);
                    return Optional.ofNullable(
                            topic == null ? null : view.facts(topic).observation());
                })
                .orElse(null);
    }

    private List<Column> columns(String topic, List<Column> known) {
        // A registry that is down is not asked for every topic of a large cluster.
        if (failuresInARow >= 20) {
            return known;
        }
        try {
            Schema schema = schemas.apply(topic);
            failuresInARow = 0;
            return schema == null ? known : AvroColumns.of(schema);
        } catch (RuntimeException e) {
            failuresInARow++;
            if (warnedOf.add(e.getClass().getName())) {
                LOG.warn("Cannot get the schema of topic {} for its lineage: {}", topic, e.getMessage());
            }
            return known;
        }
    }
}
