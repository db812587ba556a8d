package io.headwater.lineage.event;

import org.jspecify.annotations.Nullable;

/**
 * A dataset as one emitter names it.
 *
 * @param machine where the namespace's host is a loopback address, the machine that it means
 * @param clusterId the id of a topic's Kafka cluster
 */
public record DatasetName(
        String namespace,
        String name,
        @Nullable String machine,
        @Nullable String clusterId) {
    public DatasetName withName(String other) {
        return new DatasetName(namespace, other, machine, clusterId);
    }
}
