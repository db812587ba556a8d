package io.headwater.wire;

import io.headwater.schematypes.Change;
import io.headwater.schematypes.ChangeType;
import io.headwater.schematypes.Origin;
import io.headwater.schematypes.TableName;
import io.headwater.schematypes.TableSchema;
import java.nio.charset.StandardCharsets;
import org.apache.avro.Schema;
import org.apache.kafka.common.header.Header;
import org.apache.kafka.common.header.Headers;
import org.apache.kafka.common.header.internals.RecordHeader;

/**
 * Topics that hold several tables in their source's commit order. Such a topic has one partition, each of its records has
 * {@link #HEADER}, and a commit mark follows the records of each source transaction.
 */
public final class SharedTopics {
    /** Whoever copies a record of a shared topic has to copy its headers too. */
    public static final Header HEADER =
            new RecordHeader("headwater.ordering", "commit".getBytes(StandardCharsets.UTF_8));

    private static final TableSchema NO_TABLE = TableSchema.of("commit", 0);
    private static final char BEFORE_TABLE = '/';

    private SharedTopics() {}

    /** Whether a record with these headers is from a shared topic. */
    public static boolean isShared(Headers headers) {
        return headers.lastHeader(HEADER.key()) != null;
    }

    /** The mark that ends a source transaction. */
    public static Change commitMark(Origin origin) {
        return Change.mark(ChangeType.COMMIT, NO_TABLE, origin);
    }

    /** The subject of one table's schemas, by Confluent's topic-record strategy. */
    public static String subject(String topic, Schema schema) {
        return topic + "-" + schema.getFullName();
    }

    /** The name of one table's part of a shared topic, such as {@code erp/public.sales}. No topic can have it. */
    public static String part(String topic, TableName table) {
        return topic + BEFORE_TABLE + table;
    }

    /** The topic that a {@link #part} belongs to. The name of a topic is returned as it is. */
    public static String topicOf(String partOrTopic) {
        int end = partOrTopic.indexOf(BEFORE_TABLE);
        return end < 0 ? partOrTopic : partOrTopic.substring(0, end);
    }
}
