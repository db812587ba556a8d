package io.headwater.lineage.fold;

import java.util.List;
import java.util.Map;
import java.util.concurrent.ThreadLocalRandom;
import org.apache.kafka.clients.producer.Partitioner;
import org.apache.kafka.common.Cluster;
import org.apache.kafka.common.PartitionInfo;

/** Keeps a server's records on one partition, in order, for as long as that has a leader. */
public final class OnePartition implements Partitioner {
    private final int choice = ThreadLocalRandom.current().nextInt(Integer.MAX_VALUE);

    @Override
    public int partition(String topic, Object key, byte[] keyBytes, Object value, byte[] valueBytes, Cluster cluster) {
        List<PartitionInfo> available = cluster.availablePartitionsForTopic(topic);
        return available.isEmpty()
                ? 0
                : available.stream().mapToInt(PartitionInfo::partition).sorted().toArray()[choice % available.size()];
    }

    @Override
    public void configure(Map<String, ?> settings) {}

    @Override
    public void close() {}
}
