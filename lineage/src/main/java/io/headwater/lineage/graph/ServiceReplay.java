package io.headwater.lineage.graph;

import io.headwater.lineage.event.About;
import io.headwater.lineage.event.DatasetName;
import io.headwater.lineage.event.Mention;
import io.headwater.lineage.event.Occasion;
import io.headwater.lineage.event.Occasion.Phase;
import io.headwater.lineage.event.Revision;
import io.headwater.lineage.event.Statement;
import io.headwater.lineage.event.Statement.Job;
import io.headwater.lineage.event.Statement.Says;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.UUID;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Reads a service's revisions, oldest first, and knows after each which statements hold. */
final class ServiceReplay {
    private static final class Run {
        final int number;
        final Map<UUID, Statement> said = new LinkedHashMap<>(2);
        Phase phase = Phase.UNSAID;

        Run(int number) {
            this.number = number;
        }
    }

    private final Instances instances = new Instances();
    private final Map<String, Run> runs = new HashMap<>();
    private int runCount;
    private @Nullable Run newest;
    private @Nullable Run deciding;

    private Job job;
    private boolean declared;
    private long updatedAt;
    private @Nullable Long retiredAt;
    private @Nullable Occasion lastError;
    private List<Mention> internalTopics = List.of();

    ServiceReplay(Service service) {
        job = Job.named(service.namespace(), service.name());
    }

    static ServiceFacts asOf(Service service, long time, Function<DatasetName, Dataset> datasets) {
        ServiceReplay replay = new ServiceReplay(service);
        for (Revision revision : service.revisions) {
            if (revision.time() <= time) {
                replay.accept(revision);
            }
        }
        return replay.facts(datasets);
    }

    /** Returns whether a statement may have ceased to hold. If not, the revision's own is the only one that may be new. */
    boolean accept(Revision revision) {
        Statement statement = revision.statement();
        Occasion occasion = revision.occasion();
        if (statement.says() == Says.RETIRE) {
            instances.clear();
            runs.clear();
            newest = null;
            deciding = null;
            lastError = null;
            internalTopics = List.of();
            declared = false;
            retiredAt = occasion.time();
            return true;
        }
        if (occasion.error() != null) {
            lastError = occasion;
        }
        if (statement.says() != Says.PRESENCE) {
            declared = true;
            retiredAt = null;
            updatedAt = occasion.time();
            describe(Objects.requireNonNull(statement.job()));
        }
        if (!statement.says().byInstance()) {
            return addToRun(revision);
        }
        if (statement.holding() != null) {
            internalTopics = statement.mentions();
            deciding = statement.holding().all() == null ? deciding : null;
        }
        return instances.accept(occasion, statement);
    }

    /** Everything that holds, without repeats. */
    Collection<Statement> holding() {
        Set<Statement> holding = Collections.newSetFromMap(new IdentityHashMap<>());
        holding.addAll(instances.flows());
        holding.addAll(deciding == null ? List.of() : deciding.said.values());
        return holding;
    }

    /** Whether the statement that was accepted last holds. */
    boolean holds(Revision last) {
        return last.statement().says() == Says.FLOW || (deciding != null && deciding.said.containsKey(last.hash()));
    }

    /** The newest run that names any dataset decides. A run is as new as its first event, so a late end changes nothing. */
    private boolean addToRun(Revision revision) {
        Occasion occasion = revision.occasion();
        Statement statement = revision.statement();
        Run run = statement.says() == Says.RUN
                ? runs.computeIfAbsent(occasion.run(), unused -> new Run(++runCount))
                : new Run(++runCount);
        if (occasion.phase().isFinal() || (occasion.phase() == Phase.ACTIVE && !run.phase.isFinal())) {
            run.phase = occasion.phase();
        }
        if (statement.says() == Says.RUN && (newest == null || run.number > newest.number)) {
            newest = run;
        }
        if (statement.mentions().isEmpty() || (deciding != null && run.number < deciding.number)) {
            return false;
        }
        run.said.put(revision.hash(), statement);
        boolean takesOver = !run.equals(deciding);
        deciding = run;
        if (takesOver) {
            instances.clearIfAllEnded();
        }
        return takesOver;
    }

    private void describe(Job newer) {
        About about = job.about().updatedBy(newer.about());
        job = new Job(
                job.namespace(),
                job.name(),
                newer.engine() == null ? job.engine() : newer.engine(),
                newer.role() == null ? job.role() : newer.role(),
                about,
                newer.sql() == null ? job.sql() : newer.sql(),
                newer.topology() == null ? job.topology() : newer.topology());
    }

    private ServiceFacts facts(Function<DatasetName, Dataset> datasets) {
        IdentityHashMap<Statement, List<Route>> routesByFlow = new IdentityHashMap<>();
        Function<Statement, List<Route>> routesOf =
                flow -> routesByFlow.computeIfAbsent(flow, unused -> Wiring.routesOf(List.of(flow), datasets));
        Set<Route> routes = new LinkedHashSet<>();
        instances.flows().forEach(flow -> routes.addAll(routesOf.apply(flow)));
        List<Route> all = new ArrayList<>(routes);
        if (deciding != null) {
            all.addAll(Wiring.routesOf(deciding.said.values(), datasets));
        }
        return new ServiceFacts(
                declared,
                job,
                updatedAt,
                retiredAt,
                all.isEmpty() ? Wiring.NONE : new Wiring(all),
                internalTopics.stream()
                        .map(topic -> datasets.apply(topic.dataset()))
                        .toList(),
                instances.summary(),
                instances.disagree(routesOf),
                newest == null ? Phase.UNSAID : newest.phase,
                lastError);
    }
}
