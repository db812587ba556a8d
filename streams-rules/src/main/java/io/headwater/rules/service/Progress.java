package io.headwater.rules.service;

import io.headwater.runtime.Cluster;
import io.headwater.runtime.PassingFault;
import io.headwater.schematypes.HeadwaterException;
import io.headwater.wire.Topics;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.admin.ListConsumerGroupOffsetsOptions;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.GroupIdNotFoundException;
import org.apache.kafka.common.errors.UnknownMemberIdException;

/** How far a rule service has come, by the offsets that its instances have committed. */
final class Progress {
    private final Cluster cluster;
    private final String group;

    Progress(Cluster cluster, String group) {
        this.cluster = cluster;
        this.group = group;
    }

    /**
     * The committed offsets.
     *
     * @param stable whether to wait for transactions that are about to change them
     */
    Map<TopicPartition, Long> committed(boolean stable) {
        Map<TopicPartition, Long> offsets = new HashMap<>();
        try {
            Topics.await(cluster.admin()
                            .listConsumerGroupOffsets(
                                    group, new ListConsumerGroupOffsetsOptions().requireStable(stable))
                            .partitionsToOffsetAndMetadata())
                    .forEach((partition, committed) -> {
                        if (committed != null) {
                            offsets.put(partition, committed.offset());
                        }
                    });
        } catch (GroupIdNotFoundException e) {
            return Map.of();
        }
        return offsets;
    }

    /** Begins at the oldest records where the service has not yet been, and refuses to go on after a gap. */
    void prepare(List<TopicPartition> input) {
        Map<TopicPartition, Long> committed = committed(false);
        Map<TopicPartition, Long> ends = Topics.ends(cluster.admin(), input);
        Map<TopicPartition, OffsetAndMetadata> first = new HashMap<>();
        Topics.beginnings(cluster.admin(), input).forEach((partition, beginning) -> {
            Long offset = committed.get(partition);
            if (offset == null) {
                first.put(partition, new OffsetAndMetadata(beginning));
            } else if (offset < beginning || offset > ends.getOrDefault(partition, 0L)) {
                throw new HeadwaterException("Cannot go on reading " + partition.topic() + ": partition "
                        + partition.partition() + " no longer holds offset " + offset
                        + ", so changes may have been lost. Delete the consumer group " + group
                        + ", and take a new snapshot of the table.");
            }
        });
        try {
            if (!first.isEmpty()) {
                Topics.await(
                        cluster.admin().alterConsumerGroupOffsets(group, first).all());
            }
        } catch (UnknownMemberIdException e) {
            if (!committed(false).keySet().containsAll(input)) {
                throw new PassingFault("Cannot begin to read " + input.get(0).topic()
                        + " while other instances read an earlier topic or fewer partitions.");
            }
        }
    }

    /**
     * Whether all records before these offsets have been processed. Transaction markers take offsets too, and a commit
     * does not always pass those at the end, so what is left is read to see whether it holds a record.
     */
    boolean reached(Map<TopicPartition, Long> goal, Map<TopicPartition, Long> committed, Reader reader) {
        Map<TopicPartition, Long> beginnings = Topics.beginnings(cluster.admin(), goal.keySet());
        return goal.entrySet().stream()
                .allMatch(end -> reader.read(
                        end.getKey(),
                        Math.max(committed.getOrDefault(end.getKey(), 0L), beginnings.getOrDefault(end.getKey(), 0L)),
                        end.getValue(),
                        record -> false));
    }
}
