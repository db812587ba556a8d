package io.headwater.producers;

import io.headwater.runtime.Cluster;
import io.headwater.runtime.Stored;
import io.headwater.schematypes.TableName;
import io.headwater.wire.Journal;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** Which table of which producer fills each topic, by what the producers of all pipelines have stored. */
public final class CapturedTopics {
    /** {@code producer} is its service's id. */
    public record Captured(String producer, TableName table, String topic) {}

    private CapturedTopics() {}

    public static List<Captured> read(Cluster cluster) {
        Map<String, Captured> newest = new TreeMap<>();
        try (Journal positions = cluster.compactedJournal(Checkpoints.TOPIC)) {
            positions.readNew(record -> {
                String key = new String(record.key(), StandardCharsets.UTF_8);
                if (record.value() == null) {
                    newest.remove(key);
                } else if (key.contains("/")) {
                    Checkpoints.Table table = Stored.read(
                            new String(record.value(), StandardCharsets.UTF_8),
                            Checkpoints.Table.class,
                            Checkpoints.TOPIC);
                    newest.put(
                            key,
                            new Captured(
                                    key.substring(0, key.indexOf('/')),
                                    table.schema().name(),
                                    table.topic()));
                }
            });
        }
        return List.copyOf(newest.values());
    }
}
