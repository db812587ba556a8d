package io.headwater.operations.trace;

import io.headwater.operations.trace.Trace.Cell;
import io.headwater.operations.trace.Trace.Edit;
import io.headwater.operations.trace.Trace.Node;
import io.headwater.operations.trace.Trace.Outcome;
import io.headwater.operations.trace.Trace.Step;
import io.headwater.schematypes.Audit.Verdict;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A step in the making. */
final class Draft {
    private final @Nullable Actor actor;
    private final @Nullable Node from;
    private final @Nullable Instant since;
    private @Nullable Node to;
    private @Nullable Instant time;
    private @Nullable Found record;
    private @Nullable String rule;
    private List<Cell> row = List.of();
    private List<Verdict> verdicts = List.of();
    private List<Edit> edits = List.of();

    /** Takes the time since when the change was there for the service to take. */
    Draft(@Nullable Actor actor, @Nullable Node from, @Nullable Instant since) {
        this.actor = actor;
        this.from = from;
        this.since = since;
    }

    Draft to(Node node) {
        to = node;
        return this;
    }

    Draft at(@Nullable Instant instant) {
        time = instant;
        return this;
    }

    Draft wrote(Node topic, Found written) {
        record = written;
        return to(topic);
    }

    Draft row(List<Cell> cells) {
        row = cells;
        return this;
    }

    Draft verdicts(List<Verdict> given) {
        verdicts = given;
        return this;
    }

    Draft edits(List<Edit> made) {
        edits = made;
        return this;
    }

    Draft heldBy(@Nullable String title) {
        rule = title;
        return this;
    }

    Step ends(Outcome outcome, @Nullable String reason) {
        boolean done = outcome != Outcome.WAITING && outcome != Outcome.UNKNOWN;
        return new Step(
                actor == null ? null : actor.node(),
                from,
                to,
                outcome,
                reason,
                rule,
                actor == null ? List.of() : actor.hostsAt(!done ? null : time == null ? since : time),
                time,
                since == null || time == null
                        ? null
                        : Math.max(0, Duration.between(since, time).toMillis()),
                record == null ? null : record.partition().partition(),
                record == null ? null : record.offset(),
                row,
                verdicts,
                edits);
    }
}
