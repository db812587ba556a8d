package io.headwater.lineage.graph;

import io.headwater.lineage.event.Occasion;
import io.headwater.lineage.event.Occasion.Phase;
import io.headwater.lineage.event.Statement;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A service as of one time.
 *
 * @param declared it has said something since it was last retired
 * @param job the newest of each thing said about it
 * @param instances those that send heartbeats, oldest first, ended ones included
 * @param newestRun where the newest run stands, for an emitter without heartbeats
 * @param lastError the newest occasion that had one
 */
public record ServiceFacts(
        boolean declared,
        Statement.Job job,
        long updatedAt,
        @Nullable Long retiredAt,
        Wiring wiring,
        List<Dataset> internalTopics,
        List<Instance> instances,
        boolean disagreeing,
        Phase newestRun,
        @Nullable Occasion lastError) {

    /** An instance, from its first occasion to the time of its last. */
    public record Instance(Occasion first, long lastTime, Phase phase) {}
}
