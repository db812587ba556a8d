package io.headwater.operations.trace;

import io.headwater.operations.trace.Search.Span;
import io.headwater.operations.trace.Trace.Outcome;
import io.headwater.operations.trace.Trace.Step;
import io.headwater.rules.service.DryRun;
import io.headwater.rules.steps.Judgement;
import io.headwater.rules.steps.Plans;
import io.headwater.rules.steps.RuleSet;
import io.headwater.runtime.Cluster;
import io.headwater.runtime.ServiceContext;
import io.headwater.schematypes.Audit;
import io.headwater.schematypes.Audit.Verdict;
import io.headwater.schematypes.Change;
import io.headwater.schematypes.ChangeType;
import io.headwater.schematypes.HeadwaterException;
import io.headwater.wire.Topics;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.GroupIdNotFoundException;
import org.jspecify.annotations.Nullable;

/**
 * Finds what one rule service made of records. An output has its input's partition, key, timestamp and source position,
 * so it is sought by time and no output topic is read whole.
 */
final class Judging implements AutoCloseable {
    private final Cluster cluster;
    private final Search search;
    private final Way way;
    private final Lane input;
    private final Lane.Rules service;
    private final @Nullable RuleSet steps;
    private final Map<TopicPartition, OffsetAndMetadata> committed;
    private @Nullable DryRun dryRun;

    /**
     * A record on its way.
     *
     * @param inOrder whether source positions rise through its topic, up to it
     * @param laterTwins how many later records of the key have the same timestamp and, like it, no position
     */
    record Carried(Lane lane, Found record, boolean inOrder, int laterTwins) {}

    /**
     * What the service did.
     *
     * @param next the record to follow
     * @param met all records that are accounted for
     */
    record Result(Step step, @Nullable Carried next, List<Found> met) {}

    private record Written(Lane.Output output, Found record, Change change) {}

    /** Takes the service's steps if the server's own file has them. */
    Judging(Cluster cluster, Search search, Way way, Lane input, Lane.Rules service, @Nullable RuleSet steps) {
        this.cluster = cluster;
        this.search = search;
        this.way = way;
        this.input = input;
        this.service = service;
        this.steps = steps;
        this.committed = committed();
    }

    Result of(Carried carried) {
        Found cause = carried.record;
        Draft step = new Draft(service.actor(), input.node, cause.writtenAt());
        OffsetAndMetadata progress = committed.get(cause.partition());
        if (progress != null && progress.offset() <= cause.offset()) {
            return new Result(waiting(step), null, List.of());
        }
        List<Written> written = outputs(carried, cause.timestamp(), carried.inOrder);
        List<Found> met = new ArrayList<>(written.stream().map(Written::record).toList());
        Optional<Written> passed = passed(written, cause);
        if (passed.isPresent()) {
            return passing(step, carried, passed.get(), false, met);
        }
        List<Found> held = quarantined(cause);
        Found last = held.isEmpty() ? null : held.get(held.size() - 1);
        if (last != null && last.change() != null && last.change().type() == ChangeType.DELETE) {
            Optional<Written> replayed = passed(outputs(carried, last.timestamp(), false), cause);
            if (replayed.isPresent()) {
                met.add(replayed.get().record);
                return passing(step, carried, replayed.get(), true, met);
            }
            return new Result(rejected(step, held.get(Math.max(0, held.size() - 2)), true, written), null, met);
        } else if (last != null) {
            return new Result(rejected(step, last, false, written), null, met);
        } else if (!written.isEmpty()) {
            return new Result(removed(step, written.get(0)), null, met);
        }
        return new Result(progress == null ? waiting(step) : unrecorded(step, cause), null, met);
    }

    @Override
    public void close() {
        if (dryRun != null) {
            dryRun.close();
        }
    }

    private Map<TopicPartition, OffsetAndMetadata> committed() {
        Trace.Node node = service.actor().node();
        try {
            return Topics.await(cluster.admin()
                    .listConsumerGroupOffsets(ServiceContext.id(node.namespace(), node.name()))
                    .partitionsToOffsetAndMetadata());
        } catch (GroupIdNotFoundException e) {
            return Map.of();
        }
    }

    /** A row that is held back or takes another route leaves a delete, which is not its passing. */
    private static Optional<Written> passed(List<Written> written, Found cause) {
        return written.stream()
                .filter(one -> cause.change() != null
                        && one.change.type() == cause.change().type())
                .findFirst();
    }

    /** At most one record for each destination, those on the way first. */
    private List<Written> outputs(Carried carried, long timestamp, boolean inOrder) {
        List<Written> written = new ArrayList<>();
        for (Lane.Output output : service.outputs()) {
            Lane lane = way.lanes().get(output.node().id());
            List<Found> matches = matches(output, carried.record, timestamp, inOrder && output.hasOneWriter());
            if (matches.size() > carried.laterTwins) {
                Found match = matches.get(matches.size() - 1 - carried.laterTwins);
                written.add(
                        lane == null ? written.size() : 0,
                        new Written(output, match, Objects.requireNonNull(match.change())));
            }
        }
        return written;
    }

    private List<Found> matches(Lane.Output output, Found cause, long timestamp, boolean inOrder) {
        String position = cause.origin().position();
        List<String> keys = cause.key() == null ? List.of() : List.of(cause.key());
        Predicate<Found> match = record -> record.timestamp() == timestamp
                && Objects.equals(record.key(), cause.key())
                && record.change() != null
                && Lane.holds(output.node(), record.change())
                && Objects.equals(record.origin().position(), position);
        Span span = search.since(beside(output.node(), cause), timestamp);
        if (!inOrder || position == null) {
            return search.scan(span, keys, match, Integer.MAX_VALUE).found();
        }
        List<Found> matches = new ArrayList<>();
        search.read(span, keys, record -> {
            String reached = record.origin().position();
            boolean past = record.timestamp() > timestamp && reached != null && reached.compareTo(position) > 0;
            return match.test(record) ? !matches.add(record) : !past;
        });
        return matches;
    }

    /** The quarantine's records of an input record: its rejection, and what replays made of it. */
    private List<Found> quarantined(Found cause) {
        Trace.Node quarantine = service.quarantine();
        if (quarantine == null || cause.key() == null) {
            return List.of();
        }
        return search.scan(
                        search.since(beside(quarantine, cause), cause.timestamp()),
                        List.of("[" + cause.partition().partition() + "," + cause.offset() + "]"),
                        record -> record.key() != null,
                        Integer.MAX_VALUE)
                .found();
    }

    private static TopicPartition beside(Trace.Node topic, Found cause) {
        return new TopicPartition(Lane.topicOf(topic), cause.partition().partition());
    }

    private Result passing(Draft step, Carried carried, Written written, boolean replayed, List<Found> met) {
        Lane lane = way.lanes().get(written.output.node().id());
        step.wrote(written.output.node(), written.record).at(written.record.judgedAt());
        if (lane == null) {
            step.verdicts(verdicts(written.change)).heldBy(service.route());
            return new Result(
                    step.ends(
                            Outcome.ROUTED,
                            "Its route leads to " + written.output.node().name() + "."),
                    null,
                    met);
        }
        Change cause = Objects.requireNonNull(carried.record.change());
        step.row(lane.sight.row(written.change));
        if (cause.type().hasRow()) {
            step.verdicts(lane.sight.verdicts(written.change, this::isOwn))
                    .edits(input.sight.edits(cause, written.change, lane.sight, written.output.expressions()));
        }
        return new Result(
                step.ends(Outcome.WRITTEN, replayed ? "It was in the quarantine, until a replay let it pass." : null),
                new Carried(
                        lane, written.record, carried.inOrder && lane.hasOneWriter && !replayed, carried.laterTwins),
                met);
    }

    private Step rejected(Draft step, Found rejection, boolean released, List<Written> deletes) {
        List<Verdict> verdicts = verdicts(rejection.change());
        return step.wrote(Objects.requireNonNull(service.quarantine()), rejection)
                .at(rejection.judgedAt())
                .verdicts(verdicts)
                .heldBy(failed(verdicts).stream().map(Verdict::rule).findFirst().orElse(null))
                .ends(
                        Outcome.QUARANTINED,
                        failures(verdicts)
                                + (deletes.isEmpty() ? "" : " Any earlier version is deleted downstream.")
                                + (released ? " A replay has since taken it out of the quarantine, unwritten." : ""));
    }

    /** An update that is held back becomes a delete, whose audit says why. A filter's verdict is its last. */
    private Step removed(Draft step, Written delete) {
        List<Verdict> verdicts = verdicts(delete.change);
        step.at(delete.record.judgedAt());
        if (!failed(verdicts).isEmpty()) {
            return step.verdicts(verdicts)
                    .heldBy(failed(verdicts).get(0).rule())
                    .ends(Outcome.QUARANTINED, failures(verdicts));
        }
        Verdict filter = verdicts.isEmpty() ? null : verdicts.get(verdicts.size() - 1);
        if (filter == null || filter.outcome() != Audit.Outcome.PASS || filter.reason() == null) {
            return step.verdicts(verdicts)
                    .heldBy(service.route())
                    .ends(Outcome.ROUTED, "Its route leads to a topic that no longer holds it.");
        }
        return step.verdicts(verdicts.subList(0, verdicts.size() - 1))
                .heldBy(filter.rule())
                .ends(Outcome.FILTERED, leftOut(filter.rule()) + " Any earlier version is deleted downstream.");
    }

    /** A new row that a filter leaves out leaves no record, so it is judged again where the steps are at hand. */
    private Step unrecorded(Draft step, Found cause) {
        Change change = cause.change();
        for (Lane.Output output : service.outputs()) {
            TopicPartition partition = beside(output.node(), cause);
            if (search.stable(partition).from() > 0
                    && search.oldest(partition).orElse(Long.MAX_VALUE) > cause.timestamp()) {
                return step.ends(
                        Outcome.UNKNOWN, "The records of that time in " + partition.topic() + " have expired.");
            }
        }
        if (change == null || !change.type().hasRow()) {
            return step.ends(Outcome.UNKNOWN, "It began to read after this record.");
        }
        Judgement again = judgedAgain(change);
        if (again != null && again.filter() == null) {
            return step.ends(
                    Outcome.FILTERED,
                    "It wrote nothing for this record, though no filter of today leaves it out: the steps were others"
                            + " then, or it began to read later. A snapshot takes the row through today's steps.");
        }
        List<String> filters = again == null ? service.filters() : List.of(Objects.requireNonNull(again.filter()));
        return filters.size() == 1
                ? step.heldBy(filters.get(0)).ends(Outcome.FILTERED, leftOut(filters.get(0)))
                : step.ends(
                        Outcome.FILTERED,
                        filters.isEmpty()
                                ? "A filter left it out."
                                : "One of these left it out: " + String.join("; ", filters) + ".");
    }

    private @Nullable Judgement judgedAgain(Change change) {
        if (steps == null) {
            return null;
        }
        DryRun run = dryRun == null ? new DryRun(cluster, steps) : dryRun;
        dryRun = run;
        try {
            Plans.Fitted fitted = new Plans(steps, run::table, () -> run.schema(steps.from())).of(change.schema());
            return fitted.plan().judge(fitted.fit(change));
        } catch (HeadwaterException e) {
            // Today's steps do not fit the record. What the service has declared is then all there is to go by.
            return null;
        }
    }

    private Step waiting(Draft step) {
        return step.ends(
                Outcome.WAITING,
                "It has not come to this record yet. " + service.actor().condition());
    }

    /** Of a record that is not on the way, and so shows no values. */
    private List<Verdict> verdicts(@Nullable Change change) {
        return Sight.NONE.verdicts(change, this::isOwn);
    }

    private boolean isOwn(Verdict verdict) {
        return verdict.service().equals(service.actor().name());
    }

    private static List<Verdict> failed(List<Verdict> verdicts) {
        return verdicts.stream()
                .filter(verdict -> verdict.outcome() == Audit.Outcome.FAIL)
                .toList();
    }

    private static String failures(List<Verdict> verdicts) {
        return failed(verdicts).stream()
                .map(verdict -> "\"" + verdict.rule() + "\" (" + verdict.reason() + ")")
                .collect(Collectors.joining(" and ", "It fails ", "."));
    }

    private static String leftOut(String filter) {
        return "The step \"" + filter + "\" leaves it out.";
    }
}
