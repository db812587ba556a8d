package io.headwater.producers;

import io.headwater.databases.Database;
import io.headwater.runtime.Template;
import io.headwater.runtime.TopicSettings;
import io.headwater.schematypes.HeadwaterException;
import io.headwater.schematypes.Names;
import io.headwater.schematypes.TableName;
import io.headwater.wire.SharedTopics;
import java.time.Duration;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * One entry of a pipeline's producers.
 *
 * @param topic each table's topic, from {@code {connection}}, {@code {schema}} and {@code {table}}
 * @param poll null to read the log
 * @param snapshotRate the most rows a second that snapshots read; 0 for no limit
 * @param snapshotReaders how many connections read each chunk
 * @param start the time or position in the log at which a producer that has never run begins
 */
public record ProducerSettings(
        String name,
        Database database,
        TableSelection tables,
        Template topic,
        TopicSettings topicSettings,
        @Nullable Poll poll,
        Snapshots snapshots,
        long snapshotRate,
        int snapshotReaders,
        @Nullable String start,
        Ordering ordering) {

    /** Whether each table has a topic of its own, or all share one in the order of the source's commits. */
    public enum Ordering {
        TABLE,
        COMMIT
    }

    /** Whether a table that is new to its topic gets a snapshot, and whether changes follow. */
    public enum Snapshots {
        INITIAL,
        NEVER,
        ONLY
    }

    /**
     * How tables are polled.
     *
     * @param column rises whenever a row changes; with none, only comparisons find changes
     * @param lookBack how long after the time in that column a row may still be committed
     * @param compare the time between comparisons of all rows; null to go by the table's size
     */
    public record Poll(
            @Nullable String column,
            Duration interval,
            Duration lookBack,
            @Nullable Duration compare) {}

    /** Whether it reads the log, rather than polling or only copying. */
    public boolean readsLog() {
        return poll == null
                && snapshots != Snapshots.ONLY
                && tables.options().values().stream().allMatch(table -> table.poll() == null);
    }

    /** The same, for a connection whose own schema is known. */
    ProducerSettings in(@Nullable String defaultSchema) {
        return new ProducerSettings(
                name,
                database,
                tables.in(defaultSchema),
                topic,
                topicSettings,
                poll,
                snapshots,
                snapshotRate,
                snapshotReaders,
                start,
                ordering);
    }

    /** Each table's topic, or its part of the shared one. Refuses a name that Kafka would, and two tables with one topic. */
    public Map<TableName, String> topics(Collection<TableName> names) {
        Map<TableName, String> topics = new LinkedHashMap<>();
        Map<String, TableName> tablesByTopic = new HashMap<>();
        for (TableName table : names) {
            String topicName = topic.fill(Map.of(
                    "connection", Names.topicPart(database.name()),
                    "schema", Names.topicPart(table.schema()),
                    "table", Names.topicPart(table.table())));
            if (!topicName.matches("[A-Za-z0-9._-]{1,249}")) {
                throw new HeadwaterException("Cannot write " + table + " to the topic " + topicName
                        + ": a topic's name has up to 249 ASCII letters, digits, dots, hyphens and underscores."
                        + " Change the producer's setting topic.");
            }
            if (ordering == Ordering.COMMIT) {
                topicName = SharedTopics.part(topicName, table);
            }
            TableName other = tablesByTopic.put(topicName, table);
            if (other != null) {
                throw new HeadwaterException("Cannot write both " + other + " and " + table + " to the topic "
                        + topicName + ". Put {schema} and {table} into the producer's setting topic.");
            }
            topics.put(table, topicName);
        }
        return topics;
    }
}
