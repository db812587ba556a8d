package io.headwater.operations.trace;

import static java.util.Objects.requireNonNullElse;

import io.headwater.lineage.event.Column;
import io.headwater.lineage.event.Link;
import io.headwater.lineage.graph.Dataset;
import io.headwater.lineage.graph.Node;
import io.headwater.lineage.graph.Route;
import io.headwater.lineage.graph.Service;
import io.headwater.lineage.graph.View;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Where a row of one table or topic comes from and goes to, through producers, rule services and loaders. It refers to
 * nothing in the graph, so the graph is not held up while Kafka is searched.
 *
 * @param keyNames the names of the asked node's key columns
 * @param lanes by their nodes' ids, upstream first
 */
record Way(Trace.Node asked, List<String> keyNames, Map<String, Lane> lanes) {
    static final String PRODUCER = "producer";

    private static final String RULES = "rules";
    private static final Set<String> ROLES = Set.of(PRODUCER, RULES, "loader");

    /**
     * Reads the way from the graph.
     *
     * @throws BadTraceException if no row can be traced at the node
     */
    static Way through(View view, Node node, String clusterId) {
        if (!(node instanceof Dataset dataset)) {
            throw new BadTraceException(
                    node.name() + " is a service. Trace the row in a table or topic that it reads or writes.");
        }
        Way way = new Walk(view, clusterId).from(dataset);
        if (way.lanes.isEmpty()) {
            throw new BadTraceException("Cannot trace a row of " + node.name()
                    + ": it is no topic of this server's cluster, and no producer or loader ties it to one.");
        }
        return way;
    }

    /** The Kafka topics of the lanes. */
    List<String> topics() {
        return lanes.values().stream()
                .map(lane -> Lane.topicOf(lane.node))
                .distinct()
                .toList();
    }

    static Trace.Node node(View view, Node node) {
        return new Trace.Node(
                node.id(),
                view.kind(node),
                node.namespace(),
                node.name(),
                node instanceof Dataset dataset ? dataset.engine() : null,
                node instanceof Service service ? view.role(service) : null);
    }

    /** Rows go from one dataset through a service into another. */
    private record Hop(Service service, Dataset from, Dataset to, List<Link> links) {}

    private static final class Walk {
        private final View view;
        private final String clusterId;
        private final Set<Hop> hops = new LinkedHashSet<>();
        private final Set<Dataset> order = new LinkedHashSet<>();

        /** For datasets upstream of the start, the names of the columns whose values reach it unmasked. */
        private final Map<Dataset, Set<String>> visible = new HashMap<>();

        Walk(View view, String clusterId) {
            this.view = view;
            this.clusterId = clusterId;
        }

        Way from(Dataset start) {
            upstream(start, start);
            downstream(start, new HashSet<>());
            Map<String, Lane> lanes = new LinkedHashMap<>();
            order.stream().filter(this::isOwnTopic).forEach(topic -> lanes.put(topic.id(), lane(topic)));
            return new Way(
                    node(view, start),
                    columns(start)
                            .filter(column -> column.key() && !column.name().startsWith("__"))
                            .map(Column::name)
                            .toList(),
                    Collections.unmodifiableMap(lanes));
        }

        private void upstream(Dataset dataset, Dataset start) {
            for (Service writer : view.writers(dataset)) {
                for (Hop hop : hopsOf(writer, view.wiring(writer).into(dataset))) {
                    if (isQuarantine(hop)) {
                        throw new BadTraceException(dataset.name() + " is the quarantine of " + writer.name()
                                + ", which has keys of its own. Trace the row in " + hop.from.name() + ".");
                    }
                    hops.add(hop);
                    Set<String> shown = shownBefore(hop);
                    Set<String> earlier = hop.from.equals(start) ? null : visible.putIfAbsent(hop.from, shown);
                    // Where two ways meet, only what both show is shown, and that may narrow what lies before.
                    if (!hop.from.equals(start) && (earlier == null || earlier.retainAll(shown))) {
                        upstream(hop.from, start);
                    }
                }
            }
            order.add(dataset);
        }

        private void downstream(Dataset dataset, Set<Dataset> seen) {
            if (!seen.add(dataset)) {
                return;
            }
            order.add(dataset);
            for (Service reader : view.readers(dataset)) {
                for (Hop hop : hopsOf(reader, view.wiring(reader).from(dataset))) {
                    if (hop.from.equals(dataset) && !isQuarantine(hop)) {
                        hops.add(hop);
                        downstream(hop.to, seen);
                    }
                }
            }
        }

        /** Of a route's inputs, rows come from the one that gives the key. The others are looked up or joined. */
        private List<Hop> hopsOf(Service service, List<Route> routes) {
            List<Hop> found = new ArrayList<>();
            for (Route route : ROLES.contains(requireNonNullElse(view.role(service), "")) ? routes : List.<Route>of()) {
                Dataset to = route.output();
                if (to == null || route.flow() == null || !view.exists(to)) {
                    continue;
                }
                Set<String> key =
                        columns(to).filter(Column::key).map(Column::name).collect(Collectors.toSet());
                boolean quarantine = isQuarantine(to);
                for (Dataset from : route.inputs()) {
                    List<Link> links = route.linksFrom(from);
                    if (route.inputs().size() == 1
                            || links.stream()
                                    .anyMatch(link ->
                                            !link.indirect() && (quarantine || key.contains(link.toColumn())))) {
                        found.add(new Hop(service, from, to, links));
                    }
                }
            }
            return found;
        }

        /** The names of the input's columns whose values go on, unmasked and as the same column, into a visible one. */
        private Set<String> shownBefore(Hop hop) {
            Set<String> open = new HashSet<>(
                    requireNonNullElse(visible.get(hop.to), ids(hop.to).keySet()));
            hop.links.stream().filter(Link::masking).forEach(link -> open.remove(link.toColumn()));
            Map<String, String> before = ids(hop.from);
            Map<String, String> after = ids(hop.to);
            return hop.links.stream()
                    .filter(link -> !link.indirect() && open.contains(link.toColumn()))
                    .filter(link -> !isRules(hop.service)
                            || Objects.equals(before.get(link.fromColumn()), after.get(link.toColumn())))
                    .map(Link::fromColumn)
                    .collect(Collectors.toCollection(HashSet::new));
        }

        /** By the columns' names. */
        private Map<String, String> ids(Dataset dataset) {
            return columns(dataset).collect(Collectors.toMap(Column::name, Walk::idOf, (first, second) -> first));
        }

        private Lane lane(Dataset topic) {
            Set<String> shown = visible.get(topic);
            Lane lane = new Lane(
                    node(view, topic),
                    shown == null
                            ? Sight.ALL
                            : new Sight(columns(topic)
                                    .filter(column -> shown.contains(column.name()))
                                    .map(Walk::idOf)
                                    .collect(Collectors.toSet())),
                    view.writers(topic).size() == 1);
            Set<Service> judges = new HashSet<>();
            for (Hop hop : hops) {
                if (hop.to.equals(topic)) {
                    lane.writers.add(
                            new Lane.Writer(Actor.of(view, hop.service), node(view, hop.from), deciding(hop.links)));
                } else if (hop.from.equals(topic) && !isRules(hop.service)) {
                    lane.loads.add(new Lane.Load(Actor.of(view, hop.service), node(view, hop.to)));
                } else if (hop.from.equals(topic) && judges.add(hop.service)) {
                    lane.rules.add(rules(hop.service, topic));
                }
            }
            return lane;
        }

        private Lane.Rules rules(Service service, Dataset input) {
            List<Route> routes = view.wiring(service).from(input);
            List<Lane.Output> outputs = new ArrayList<>();
            Trace.Node quarantine = null;
            List<Link> links = new ArrayList<>();
            for (Route route : routes) {
                Dataset output = route.output();
                if (output != null && isQuarantine(output)) {
                    quarantine = node(view, output);
                } else if (output != null) {
                    route.inputs().forEach(each -> links.addAll(route.linksFrom(each)));
                    Map<String, String> expressions = new HashMap<>();
                    for (Link link : links) {
                        if (!link.indirect() && link.expression() != null) {
                            expressions.put(link.toColumn(), link.expression());
                        }
                    }
                    outputs.add(new Lane.Output(
                            node(view, output), view.writers(output).size() == 1, expressions));
                }
            }
            List<String> titles = deciding(links);
            return new Lane.Rules(
                    Actor.of(view, service),
                    outputs,
                    quarantine,
                    titles.stream().filter(title -> title.startsWith("filter ")).toList(),
                    titles.stream()
                            .filter(title -> title.startsWith("route "))
                            .findFirst()
                            .orElse(null));
        }

        private static List<String> deciding(Collection<Link> links) {
            return links.stream()
                    .filter(Link::indirect)
                    .<@Nullable String>map(Link::expression)
                    .filter(Objects::nonNull)
                    .map(Objects::requireNonNull)
                    .distinct()
                    .toList();
        }

        private boolean isOwnTopic(Dataset dataset) {
            return dataset.equals(view.topic(clusterId, dataset.name()));
        }

        private boolean isRules(Service service) {
            return RULES.equals(view.role(service));
        }

        private boolean isQuarantine(Hop hop) {
            return isRules(hop.service) && isQuarantine(hop.to);
        }

        private boolean isQuarantine(Dataset dataset) {
            return columns(dataset).anyMatch(column -> idOf(column).equals("rejected:offset"));
        }

        private Stream<Column> columns(Dataset dataset) {
            return view.facts(dataset).columns().stream();
        }

        private static String idOf(Column column) {
            return requireNonNullElse(column.id(), column.name());
        }
    }
}
