package io.headwater.rules.service;

import io.headwater.rules.steps.RuleSet;
import io.headwater.rules.steps.Table;
import io.headwater.runtime.Cluster;
import io.headwater.schematypes.Change;
import io.headwater.schematypes.HeadwaterException;
import io.headwater.schematypes.TableSchema;
import io.headwater.wire.TopicRegistry;
import io.headwater.wire.Topics;
import java.util.List;
import java.util.Optional;

/** Reads what is needed to try rules on a cluster's real records. It writes nothing, and joins no consumer group. */
public final class DryRun implements AutoCloseable {
    private final Cluster cluster;
    private final Lookups lookups;
    private final Reader reader;
    private boolean loaded;

    public DryRun(Cluster cluster, RuleSet rules) {
        this.cluster = cluster;
        this.reader = new Reader(cluster);
        this.lookups = new Lookups(cluster, rules.lookups());
    }

    /** A topic's newest schema, if it exists and has one. */
    public Optional<TableSchema> schema(String topic) {
        // Asking the built-in registry would create its topic.
        List<String> needed =
                cluster.registry() instanceof TopicRegistry ? List.of(topic, TopicRegistry.TOPIC) : List.of(topic);
        return Topics.describe(cluster.admin(), needed).keySet().containsAll(needed)
                ? reader.newestSchema(topic)
                : Optional.empty();
    }

    /** The table of a topic that a lookup names. */
    public Table table(String topic) {
        if (!loaded) {
            lookups.load().ifPresent(missing -> {
                throw new HeadwaterException(
                        "Cannot look up rows in " + missing + ": it holds no complete table. Run its producer first.");
            });
            loaded = true;
        }
        return lookups.table(topic);
    }

    /** The newest rows and deletes of a topic that has a schema, oldest first. Unreadable records are left out. */
    public List<Change> recent(String topic, int limit) {
        return reader.newest(topic, limit, change -> !change.type().isMark());
    }

    @Override
    public void close() {
        reader.close();
        lookups.close();
    }
}
