package io.headwater.lineage.impact;

import static io.headwater.lineage.event.Link.ANY;

import io.headwater.lineage.graph.Dataset;
import io.headwater.lineage.graph.Node;
import io.headwater.lineage.graph.Route;
import io.headwater.lineage.graph.Service;
import io.headwater.lineage.graph.View;
import io.headwater.lineage.impact.Affected.Judgement;
import io.headwater.lineage.impact.Judge.Change;
import io.headwater.lineage.walk.Columns;
import io.headwater.lineage.walk.Hop;
import io.headwater.lineage.walk.Place;
import io.headwater.metadata.Certainty;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** All that something feeds, at any depth, and what a proposed change would do to each. */
public final class Impact {
    private static final Comparator<Affected> NEAREST_FIRST = Comparator.comparingInt(Affected::distance)
            .thenComparing(affected -> affected.node() instanceof Dataset)
            .thenComparing(Affected::node, Node.BY_NAME)
            .thenComparing(Affected::column, Comparator.nullsFirst(Comparator.naturalOrder()));

    /** How a place was reached. It is visited again only in another state, of which there are few. */
    private record State(
            Place place, Certainty certainty, @Nullable Verdict verdict, Change change) {}

    /** {@code cause} is the service that gave the verdict. */
    private record Step(State state, int distance, @Nullable Service cause) {}

    private record Row(Node node, String column) {}

    private final View view;
    private final Columns columns;
    private final @Nullable Judge judge;
    private final Queue<Step> queue = new ArrayDeque<>();
    private final Set<State> reached = new HashSet<>();
    private final Map<Row, Affected> rows = new HashMap<>();

    private Impact(View view, @Nullable Proposal proposal) {
        this.view = view;
        this.columns = new Columns(view);
        this.judge = proposal == null ? null : new Judge(view, proposal);
    }

    public static List<Affected> ofColumn(View view, Place column, @Nullable Proposal proposal) {
        Impact impact = new Impact(view, proposal);
        impact.enqueue(
                new State(column, Certainty.DECLARED, proposal == null ? null : Verdict.ADAPTS, Change.AS_PROPOSED),
                0,
                null);
        impact.run();
        impact.rows.remove(new Row(column.dataset(), column.column()));
        return impact.result();
    }

    /** With {@code dropped}, judges taking the node away. */
    public static List<Affected> ofNode(View view, Node node, boolean dropped) {
        Impact impact = new Impact(view, null);
        impact.start(node, dropped ? Verdict.BREAKS : null);
        impact.run();
        impact.rows.remove(new Row(node, ANY));
        return impact.result();
    }

    /** The nodes themselves, at distance 0, and all that they feed. */
    public static List<Affected> ofAll(View view, Collection<Node> nodes) {
        Impact impact = new Impact(view, null);
        for (Node node : nodes) {
            impact.note(node, ANY, Certainty.DECLARED, 0, null);
            impact.start(node, null);
        }
        impact.run();
        return impact.result();
    }

    private void start(Node node, @Nullable Verdict verdict) {
        if (node instanceof Service service) {
            for (Dataset output : view.wiring(service).outputs()) {
                arrive(new State(new Place(output, ANY), Certainty.DECLARED, verdict, Change.NONE), 0, service, null);
            }
        } else {
            enqueue(new State(new Place((Dataset) node, ANY), Certainty.DECLARED, verdict, Change.NONE), 0, null);
        }
    }

    private void run() {
        while (!queue.isEmpty()) {
            Step step = queue.remove();
            Place place = step.state.place;
            for (Service service : view.readers(place.dataset())) {
                for (Route route : view.wiring(service).from(place.dataset())) {
                    if (place.column().equals(ANY)) {
                        passRows(step, service, route);
                    } else {
                        columns.from(place.dataset(), place.column(), service, route)
                                .forEach(hop -> passColumn(step, hop, route));
                    }
                }
            }
        }
    }

    private void passRows(Step step, Service service, Route route) {
        Certainty certainty = route.certainty() == Certainty.UNKNOWN ? Certainty.UNKNOWN : step.state.certainty;
        Verdict verdict = carried(step.state.verdict, certainty);
        note(service, ANY, certainty, step.distance + 1, consequence(verdict, step.cause));
        if (route.output() != null) {
            arrive(
                    new State(new Place(route.output(), ANY), certainty, verdict, Change.NONE),
                    step.distance + 1,
                    step.cause,
                    null);
        }
    }

    private void passColumn(Step step, Hop hop, Route route) {
        State state = step.state;
        Certainty certainty = hop.link().certainty().compareTo(state.certainty) > 0
                ? hop.link().certainty()
                : state.certainty;
        Judge.Ruling ruling =
                judge != null && state.change != Change.NONE ? judge.rule(hop, route, state.change) : null;
        Judgement judgement =
                ruling != null ? ruling.judgement() : consequence(carried(state.verdict, certainty), step.cause);
        Service cause = ruling != null ? hop.service() : step.cause;
        Verdict verdict = judgement == null ? null : judgement.verdict();
        int distance = step.distance + 1;
        note(hop.service(), ANY, certainty, distance, judgement);
        if (hop.to() == null) {
            return;
        }
        Change change = ruling == null ? Change.NONE : ruling.next();
        arrive(
                new State(new Place(hop.to(), hop.link().toColumn()), certainty, verdict, change),
                distance,
                cause,
                change != Change.NONE ? new Judgement(Verdict.ADAPTS, "It changes with its source") : null);
        if (ruling != null && verdict == Verdict.BREAKS) {
            // A service that breaks stops, and with it all of its output.
            arrive(new State(new Place(hop.to(), ANY), certainty, verdict, Change.NONE), distance, cause, null);
        }
    }

    /** What cannot be known is never called safe, nor broken. */
    private static @Nullable Verdict carried(@Nullable Verdict verdict, Certainty certainty) {
        return verdict == null || certainty == Certainty.DECLARED ? verdict : Verdict.UNKNOWN;
    }

    private static @Nullable Judgement consequence(@Nullable Verdict verdict, @Nullable Service cause) {
        if (verdict == null) {
            return null;
        }
        String source = cause == null ? "what is dropped" : cause.name();
        return new Judgement(
                verdict,
                switch (verdict) {
                    case ADAPTS -> "It is fed through " + source + ", which adapts";
                    case UNKNOWN -> "It may be affected through " + source;
                    case BREAKS -> "It is no longer fed by " + source;
                });
    }

    private void arrive(State state, int distance, @Nullable Service cause, @Nullable Judgement own) {
        Place place = state.place;
        if (view.exists(place.dataset()) && enqueue(state, distance, cause)) {
            note(
                    place.dataset(),
                    place.column(),
                    state.certainty,
                    distance,
                    own != null ? own : consequence(state.verdict, cause));
        }
    }

    private boolean enqueue(State state, int distance, @Nullable Service cause) {
        return reached.add(state) && queue.add(new Step(state, distance, cause));
    }

    private void note(Node node, String column, Certainty certainty, int distance, @Nullable Judgement judgement) {
        Affected affected = new Affected(node, column.equals(ANY) ? null : column, certainty, distance, judgement);
        rows.merge(new Row(node, column), affected, Affected::with);
    }

    /** What surely holds for a dataset's rows as a whole is told on its affected columns, where it has any. */
    private List<Affected> result() {
        List<Affected> result = new ArrayList<>();
        Set<Node> toldByColumn = new HashSet<>();
        for (Affected row : rows.values()) {
            if (row.column() != null) {
                Affected whole = rows.get(new Row(row.node(), ANY));
                boolean sure = whole != null && whole.certainty() == Certainty.DECLARED;
                result.add(whole != null && sure && row.isMilderThan(whole) ? row.with(whole) : row);
                if (sure && row.certainty() == Certainty.DECLARED) {
                    toldByColumn.add(row.node());
                }
            }
        }
        rows.values().stream()
                .filter(row -> row.column() == null && !toldByColumn.contains(row.node()))
                .forEach(result::add);
        result.sort(NEAREST_FIRST);
        return result;
    }
}
