package io.headwater.operations.trace;

import com.fasterxml.jackson.annotation.JsonValue;
import io.headwater.lineage.report.Json;
import io.headwater.schematypes.Audit.Verdict;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What became of one row. The OpenAPI document describes each part.
 *
 * @param changes newest first
 */
public record Trace(
        Node node,
        String key,
        Outcome outcome,
        String summary,
        List<Journey> changes,
        boolean truncated,
        List<Searched> searched) {

    /** Of several, the last one here speaks for a change. */
    public enum Outcome {
        WRITTEN,
        LOADED,
        ARRIVED,
        SKIPPED,
        UNKNOWN,
        WAITING,
        ROUTED,
        FILTERED,
        QUARANTINED,
        NOT_FOUND;

        @JsonValue
        String label() {
            return Json.label(this);
        }
    }

    /** A table, topic or service, as the graph names it. */
    public record Node(
            String id,
            String kind,
            String namespace,
            String name,
            @Nullable String engine,
            @Nullable String role) {}

    /** How much of a topic was read. */
    public record Searched(
            String topic, long offsets, @Nullable Instant since) {}

    /** One change of the row, and its way. */
    public record Journey(
            String type,
            Outcome outcome,
            String summary,
            @Nullable String system,
            @Nullable String transaction,
            @Nullable String rowId,
            @Nullable String position,
            @Nullable Instant commitTime,
            @Nullable Instant readTime,
            List<Step> steps) {}

    /** What one service did with a change. */
    public record Step(
            @Nullable Node service,
            @Nullable Node from,
            @Nullable Node to,
            Outcome outcome,
            @Nullable String reason,
            @Nullable String rule,
            List<String> hosts,
            @Nullable Instant time,
            @Nullable Long tookMs,
            @Nullable Integer partition,
            @Nullable Long offset,
            List<Cell> row,
            List<Verdict> verdicts,
            List<Edit> edits) {}

    /** A column's value. One that is neither given nor hidden is NULL. */
    public record Cell(
            String column,
            @Nullable String value,
            @Nullable Boolean hidden,
            @Nullable Boolean cut) {}

    /** What rules did to a column. */
    public record Edit(
            @Nullable Cell before,
            @Nullable Cell after,
            @Nullable String expression) {}
}
