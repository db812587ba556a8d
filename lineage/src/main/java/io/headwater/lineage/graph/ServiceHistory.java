package io.headwater.lineage.graph;

import io.headwater.lineage.event.DatasetName;
import io.headwater.lineage.event.Mention;
import io.headwater.lineage.event.Mention.Role;
import io.headwater.lineage.event.Occasion;
import io.headwater.lineage.event.Revision;
import io.headwater.lineage.event.Statement;
import io.headwater.lineage.event.Statement.Says;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Function;

/** When each of a service's edges came and went, and when its instances started; oldest first. */
public record ServiceHistory(List<EdgeChange> edges, List<Deployment> deployments) {
    /** An edge between the service and a dataset. */
    public record Port(Dataset dataset, boolean written) {}

    public record EdgeChange(long time, Port port, boolean added) {}

    public record Deployment(Occasion occasion, boolean retired) {}

    static ServiceHistory of(Service service, Function<DatasetName, Dataset> datasets) {
        ServiceReplay replay = new ServiceReplay(service);
        List<EdgeChange> edges = new ArrayList<>();
        Set<Port> present = new HashSet<>();
        Set<Port> next = new HashSet<>();
        boolean reshaped = false;
        List<Revision> revisions = service.revisions;
        for (int i = 0; i < revisions.size(); i++) {
            Revision revision = revisions.get(i);
            long time = revision.time();
            reshaped |= replay.accept(revision);
            if (!reshaped && replay.holds(revision)) {
                addPorts(revision.statement(), datasets, next);
            }
            if (i + 1 < revisions.size() && revisions.get(i + 1).time() == time) {
                continue;
            }
            if (reshaped) {
                next.clear();
                replay.holding().forEach(statement -> addPorts(statement, datasets, next));
                List<Port> gone =
                        present.stream().filter(port -> !next.contains(port)).toList();
                gone.forEach(present::remove);
                gone.forEach(port -> edges.add(new EdgeChange(time, port, false)));
            }
            next.stream().filter(present::add).forEach(port -> edges.add(new EdgeChange(time, port, true)));
            next.clear();
            reshaped = false;
        }
        return new ServiceHistory(List.copyOf(edges), deployments(revisions));
    }

    private static void addPorts(Statement statement, Function<DatasetName, Dataset> datasets, Set<Port> ports) {
        for (Mention mention : statement.mentions()) {
            if (mention.role() == Role.READ || mention.role() == Role.WRITTEN) {
                ports.add(new Port(datasets.apply(mention.dataset()), mention.role() == Role.WRITTEN));
            }
        }
    }

    /** Each start of an instance counts. A scheduled job's runs do not, but its first appearance does. */
    private static List<Deployment> deployments(List<Revision> revisions) {
        List<Deployment> deployments = new ArrayList<>();
        Set<String> started = new HashSet<>();
        for (Revision revision : revisions) {
            Says says = revision.statement().says();
            if (says == Says.RETIRE) {
                started.clear();
                deployments.add(new Deployment(revision.occasion(), true));
            } else if (says != Says.PRESENCE
                    && started.add(says.byInstance() ? revision.occasion().run() : "")) {
                deployments.add(new Deployment(revision.occasion(), false));
            }
        }
        return List.copyOf(deployments);
    }
}
