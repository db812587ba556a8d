package io.headwater.feeds;

import io.headwater.runtime.Cluster;
import io.headwater.runtime.Every;
import io.headwater.runtime.Glob;
import io.headwater.schematypes.TableSchema;
import io.headwater.wire.SharedTopics;
import io.headwater.wire.Topics;
import java.time.Duration;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.TopicDescription;

/** A feed as this server knows it: its topics, its clients and its report. Safe for many threads. */
final class ServedFeed {
    /** The {@link #revision} of a feed that the pipeline file defines. */
    static final long FROM_FILE = 0;

    final Set<Client> clients = ConcurrentHashMap.newKeySet();
    private final Cluster cluster;
    private final Feed feed;
    private final long revision;
    private final FeedReport report;
    private volatile Map<String, TopicDescription> topics = Map.of();
    private volatile Collection<TableSchema> tables = List.of();
    private volatile boolean deleted;
    private Every declaration = new Every(Duration.ZERO);

    ServedFeed(Cluster cluster, String pipeline, Feed feed, long revision) {
        this.cluster = cluster;
        this.feed = feed;
        this.revision = revision;
        this.report = new FeedReport(cluster, pipeline, feed);
    }

    Feed feed() {
        return feed;
    }

    /** The number of its entry in the control topic. */
    long revision() {
        return revision;
    }

    FeedReport report() {
        return report;
    }

    /** As of the last {@link #findTopics}, by name. It is the same instance until they change. */
    Map<String, TopicDescription> topics() {
        return topics;
    }

    /** Looks up its topics as they are now, and tells the clients of a change. */
    synchronized Map<String, TopicDescription> findTopics() {
        Admin admin = cluster.admin();
        Set<String> names = Glob.selectTopics(
                feed.topics().stream().map(Glob::new).toList(),
                Topics.await(admin.listTopics().names()));
        Map<String, TopicDescription> found = new TreeMap<>(Topics.describe(admin, names));
        if (!outline(found).equals(outline(topics))) {
            topics = found;
            clients.forEach(Client::wake);
        }
        Lanes.requireFew(found);
        return found;
    }

    /** The newest schema of each table that it sends, by topic or by part of a shared topic. */
    Map<String, TableSchema> findTables() {
        Map<String, TableSchema> found = new TreeMap<>(
                SharedTopics.tables(cluster.registry(), findTopics().keySet()));
        found.values().removeIf(table -> !feed.sends(table.name()));
        tables = List.copyOf(found.values());
        return found;
    }

    /** Keeps clients and lineage in step with topics and schemas. The more feeds and tables, the more rarely. For one thread. */
    void watch(int feeds) {
        try {
            if (declaration.due()) {
                Map<String, TableSchema> found = findTables();
                declaration = new Every(Duration.ofMillis(2000 + 50L * (feeds + found.size()))).restart();
                report.declare(found);
            } else if (!clients.isEmpty()) {
                findTopics();
            }
        } catch (RuntimeException e) {
            report.failed(e);
        }
    }

    /** The engines that its tables come from. */
    String engines() {
        Collection<TableSchema> known = tables.isEmpty() ? findTables().values() : tables;
        return known.stream()
                .map(TableSchema::engine)
                .filter(Objects::nonNull)
                .distinct()
                .sorted()
                .collect(Collectors.joining(", "));
    }

    boolean isDeleted() {
        return deleted;
    }

    void delete() {
        deleted = true;
        clients.forEach(Client::wake);
    }

    private static List<String> outline(Map<String, TopicDescription> topics) {
        return topics.values().stream()
                .map(topic -> topic.topicId() + "/" + topic.partitions().size())
                .toList();
    }
}
