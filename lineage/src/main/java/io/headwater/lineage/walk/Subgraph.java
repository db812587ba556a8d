package io.headwater.lineage.walk;

import io.headwater.lineage.graph.Dataset;
import io.headwater.lineage.graph.Node;
import io.headwater.lineage.graph.Service;
import io.headwater.lineage.graph.View;
import io.headwater.lineage.graph.Wiring;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A part of the graph, in the order in which it was found, up to a limit on its nodes. */
public final class Subgraph {
    /** From a dataset to a service, or from a service to a dataset. */
    public record Edge(Node from, Node to) {
        public Service service() {
            return (Service) (from instanceof Service ? from : to);
        }

        public Dataset dataset() {
            return (Dataset) (from instanceof Service ? to : from);
        }

        public boolean holdsIn(View view) {
            Wiring wiring = view.wiring(service());
            return view.exists(dataset())
                    && ((from instanceof Service ? wiring.outputs() : wiring.inputs()).contains(dataset())
                            || view.facts(service()).internalTopics().contains(dataset()));
        }
    }

    private final int limit;
    private final Set<Node> nodes = new LinkedHashSet<>();
    private final Set<Edge> edges = new LinkedHashSet<>();
    private @Nullable Set<Hop> hops;
    private boolean truncated;

    public Subgraph(int limit) {
        this.limit = limit;
    }

    /** One pipeline's services with all their datasets; or every pipeline's, and then the datasets that stand alone. */
    public static Subgraph whole(View view, @Nullable String only, int limit) {
        Subgraph graph = new Subgraph(limit);
        for (String pipeline : only == null ? view.pipelines() : List.of(only)) {
            if (!graph.truncated) {
                view.services(pipeline)
                        .sorted(Node.BY_NAME)
                        .filter(graph::admit)
                        .forEach(service -> graph.addDatasets(view, service));
            }
        }
        if (only == null && !graph.truncated) {
            view.datasets()
                    .filter(dataset -> view.facts(dataset).standalone()
                            && !view.facts(dataset).internal())
                    .sorted(Node.BY_NAME)
                    .forEach(graph::admit);
        }
        return graph;
    }

    public Set<Node> nodes() {
        return nodes;
    }

    public Set<Edge> edges() {
        return edges;
    }

    /** Null unless columns were asked for. */
    public @Nullable Set<Hop> hops() {
        return hops;
    }

    public boolean truncated() {
        return truncated;
    }

    /** Adds the repartition and changelog topics of the Streams apps in it. */
    public void addInternalTopics(View view) {
        for (Service service : services()) {
            for (Dataset topic : view.facts(service).internalTopics()) {
                if (view.exists(topic) && admit(topic)) {
                    connect(service, topic);
                    if (!topic.name().endsWith("-changelog")) {
                        connect(topic, service);
                    }
                }
            }
        }
    }

    /** Adds every column edge between the datasets in it. */
    public void addAllHops(View view) {
        Set<Hop> all = followColumns();
        Columns columns = new Columns(view);
        for (Service service : services()) {
            view.wiring(service).routes().stream()
                    .filter(route -> nodes.contains(route.output()))
                    .flatMap(route -> columns.all(service, route).stream())
                    .filter(hop -> nodes.contains(hop.from()))
                    .forEach(all::add);
        }
    }

    /** Adds what another walk found, as far as the limit lets it. */
    public void addAll(Subgraph other) {
        other.nodes.forEach(this::admit);
        other.edges.stream()
                .filter(edge -> nodes.contains(edge.from) && nodes.contains(edge.to))
                .forEach(edges::add);
        truncated |= other.truncated;
    }

    public List<Service> services() {
        return nodes.stream()
                .filter(Service.class::isInstance)
                .map(Service.class::cast)
                .toList();
    }

    private void addDatasets(View view, Service service) {
        Wiring wiring = view.wiring(service);
        wiring.inputs().stream()
                .filter(input -> view.exists(input) && admit(input))
                .forEach(input -> connect(input, service));
        wiring.outputs().stream()
                .filter(output -> view.exists(output) && admit(output))
                .forEach(output -> connect(service, output));
    }

    Set<Hop> followColumns() {
        if (hops == null) {
            hops = new LinkedHashSet<>();
        }
        return hops;
    }

    /** Returns whether the node is in it now. */
    boolean admit(Node node) {
        if (nodes.size() < limit) {
            nodes.add(node);
            return true;
        }
        boolean present = nodes.contains(node);
        truncated |= !present;
        return present;
    }

    void leaveOut() {
        truncated = true;
    }

    void connect(Node from, Node to) {
        edges.add(new Edge(from, to));
    }

    /** Connects two nodes in the order in which a walk met them. */
    void connect(Node near, Node far, Direction direction) {
        edges.add(direction == Direction.DOWNSTREAM ? new Edge(near, far) : new Edge(far, near));
    }
}
