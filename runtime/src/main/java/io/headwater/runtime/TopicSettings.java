package io.headwater.runtime;

import io.headwater.wire.Topics;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.AlterConfigOp;
import org.apache.kafka.clients.admin.ConfigEntry;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.admin.TopicDescription;
import org.apache.kafka.common.config.ConfigResource;
import org.jspecify.annotations.Nullable;

/**
 * How topics of changes are created.
 *
 * @param replicas null for the cluster's default
 * @param config any topic settings; these are applied to a topic that exists, too
 */
public record TopicSettings(int partitions, @Nullable Short replicas, Map<String, String> config) {

    /** Settings of a Kafka producer that writes changes, unless the user gives others. */
    public static final Map<String, Object> PRODUCER_DEFAULTS = Map.of(
            "compression.type",
            "lz4",
            "batch.size",
            1_000_000,
            "linger.ms",
            100,
            "max.request.size",
            64 << 20,
            "buffer.memory",
            64 << 20);

    /** Creates those of the topics that are missing, and describes them all. */
    public Map<String, TopicDescription> ensure(Admin admin, Collection<String> names) {
        Map<String, String> all = new HashMap<>(
                Map.of("cleanup.policy", "delete", "max.message.bytes", String.valueOf(Topics.MAX_RECORD_BYTES)));
        all.putAll(config);
        Map<String, TopicDescription> topics = Topics.ensure(
                admin,
                names.stream()
                        .map(name ->
                                new NewTopic(name, Optional.of(partitions), Optional.ofNullable(replicas)).configs(all))
                        .toList());
        if (!config.isEmpty()) {
            List<AlterConfigOp> changes = config.entrySet().stream()
                    .map(entry -> new AlterConfigOp(
                            new ConfigEntry(entry.getKey(), entry.getValue()), AlterConfigOp.OpType.SET))
                    .toList();
            Map<ConfigResource, Collection<AlterConfigOp>> request = names.stream()
                    .collect(Collectors.toMap(
                            name -> new ConfigResource(ConfigResource.Type.TOPIC, name), name -> changes));
            Topics.await(admin.incrementalAlterConfigs(request).all());
        }
        return topics;
    }
}
