package io.headwater.operations.trace;

import io.headwater.lineage.report.Json;
import io.headwater.operations.trace.Trace.Node;
import io.headwater.operations.trace.Trace.Outcome;
import io.headwater.operations.trace.Trace.Step;
import io.headwater.schematypes.Change;
import io.headwater.schematypes.ChangeType;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.StringJoiner;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** A trace's findings as sentences. */
final class Words {
    private Words() {}

    static String type(Found record) {
        Change change = record.change();
        if (change == null) {
            return record.isTombstone() ? "delete" : "unreadable";
        }
        return change.type() == ChangeType.SNAPSHOT_END ? "absent" : Json.label(change.type());
    }

    /** A sentence or two for each end that the change has come to. */
    static String summary(List<Step> steps) {
        return steps.stream()
                .filter(step -> step.outcome() != Outcome.WRITTEN
                        || steps.stream()
                                .noneMatch(
                                        next -> step.to() != null && step.to().equals(next.from())))
                .map(step -> ending(step) + (step.reason() == null ? "" : " " + step.reason()))
                .collect(Collectors.joining(" "));
    }

    static String notFound(String key, List<Lane> lanes, List<Trace.Searched> searched, boolean cutShort) {
        StringJoiner words = new StringJoiner(" ");
        words.add("No record with the key " + key + " is in "
                + (cutShort ? "the part that there was time to read of " : "")
                + searched.stream()
                        .map(topic -> topic.topic()
                                + (topic.since() == null
                                        ? ", which is empty"
                                        : ", which goes back to "
                                                + topic.since().truncatedTo(ChronoUnit.SECONDS)))
                        .collect(Collectors.joining(", or in "))
                + ".");
        for (Lane lane : lanes) {
            for (Lane.Writer writer : lane.writers) {
                if (writer.isProducer()) {
                    words.add("Either " + writer.from().name()
                            + " has no such row, or its last change is older, or "
                            + writer.actor().name() + " has not read it"
                            + (writer.conditions().isEmpty()
                                    ? "."
                                    : ": it reads only rows where " + String.join(" and ", writer.conditions()) + ".")
                            + " " + writer.actor().condition());
                }
            }
        }
        return words.toString();
    }

    private static String ending(Step step) {
        String service = name(step.service());
        return switch (step.outcome()) {
            case LOADED -> "Loaded into " + name(step.to()) + ".";
            case SKIPPED -> "Passed over by " + service + ".";
            case WAITING -> "Waiting for " + service + ".";
            case UNKNOWN -> "Followed as far as " + service + ".";
            case ROUTED, FILTERED, QUARANTINED -> "Held back by " + service + ".";
            case WRITTEN, ARRIVED, NOT_FOUND -> "Written to " + name(step.to()) + ".";
        };
    }

    private static String name(@Nullable Node node) {
        return node == null ? "" : node.name();
    }
}
