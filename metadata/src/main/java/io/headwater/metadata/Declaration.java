package io.headwater.metadata;

import java.time.Instant;
import java.util.List;
import java.util.SortedMap;
import java.util.SortedSet;
import org.jspecify.annotations.Nullable;

/**
 * All that an instance has said for the metadata topic, at one moment.
 *
 * @param serviceFlows null until the set of flows is complete; then the ids that the service has beside {@code flows}
 * @param observed whether the flows come from watching the instance, so that instances may rightly differ
 * @param statements those not yet handed to the publisher
 */
record Declaration(
        Instant changedAt,
        SortedMap<String, Flow> flows,
        @Nullable SortedSet<String> serviceFlows,
        About about,
        boolean observed,
        @Nullable TopologyFacet topology,
        List<Statement> statements,
        boolean retired) {

    /** DDL that the service ran. */
    record Statement(Dataset table, String sql, Instant time) {}
}
