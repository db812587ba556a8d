package io.headwater.lineage.impact;

import io.headwater.lineage.graph.Node;
import io.headwater.metadata.Certainty;
import org.jspecify.annotations.Nullable;

/**
 * A service, a dataset or one column of a dataset that something feeds.
 *
 * @param distance services passed, itself included
 * @param judgement null unless a change was proposed
 */
public record Affected(
        Node node,
        @Nullable String column,
        Certainty certainty,
        int distance,
        @Nullable Judgement judgement) {
    public record Judgement(Verdict verdict, String reason) {}

    /** Of two ways to one thing: the surer, the nearer and the worse. */
    Affected with(Affected other) {
        return new Affected(
                node,
                column,
                certainty.compareTo(other.certainty) <= 0 ? certainty : other.certainty,
                Math.min(distance, other.distance),
                isMilderThan(other) ? other.judgement : judgement);
    }

    boolean isMilderThan(Affected other) {
        return judgement != null && other.judgement != null && judgement.verdict.compareTo(other.judgement.verdict) < 0;
    }
}
