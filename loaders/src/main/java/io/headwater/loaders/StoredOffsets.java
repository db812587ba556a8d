package io.headwater.loaders;

import io.headwater.wire.Topics;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.TopicDescription;
import org.apache.kafka.common.TopicPartition;

/** Where a loader that is not at work would go on, by its ledger. */
final class StoredOffsets {
    private StoredOffsets() {}

    static Map<TopicPartition, Long> of(LoaderSettings settings, Admin admin) throws SQLException {
        Set<String> existing = Topics.await(admin.listTopics().names());
        Map<TopicPartition, Long> offsets = new HashMap<>();
        try (Connection connection = settings.database().connect()) {
            Target target = Target.of(settings, connection);
            boolean begun = target.ledger().exists(connection);
            for (TopicDescription topic :
                    Topics.describe(admin, settings.select(existing)).values()) {
                for (TopicPartition partition : Topics.partitions(topic)) {
                    offsets.put(partition, begun ? target.offset(connection, topic, partition.partition()) : 0);
                }
            }
        }
        return offsets;
    }
}
