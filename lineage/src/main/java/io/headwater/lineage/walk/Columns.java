package io.headwater.lineage.walk;

import static io.headwater.lineage.event.Link.ANY;

import io.headwater.lineage.event.Column;
import io.headwater.lineage.event.Link;
import io.headwater.lineage.graph.Dataset;
import io.headwater.lineage.graph.Route;
import io.headwater.lineage.graph.Service;
import io.headwater.lineage.graph.View;
import io.headwater.metadata.Certainty;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The column edges of a route: those that were declared and, where the service's code cannot be seen into, those that
 * have to be assumed. An output column that no declaration explains is inferred from the input column of its name, in
 * any letter case. If there is none, any input column whose use is not declared may feed it.
 */
public final class Columns {
    /**
     * What a route's declaration leaves open.
     *
     * @param byName its unexplained output columns, by their names in lower case
     * @param unmatched those of them that no input has
     */
    private record Open(Map<String, List<String>> byName, List<String> unmatched, boolean outputKnown) {}

    private static final Open NOTHING_OPEN = new Open(Map.of(), List.of(), true);

    private final View view;
    private final IdentityHashMap<Route, Open> openings = new IdentityHashMap<>();

    public Columns(View view) {
        this.view = view;
    }

    public List<Hop> from(Dataset dataset, String column) {
        List<Hop> hops = new ArrayList<>();
        for (Service service : view.readers(dataset)) {
            view.wiring(service).from(dataset).forEach(route -> hops.addAll(from(dataset, column, service, route)));
        }
        return hops;
    }

    public List<Hop> into(Dataset dataset, String column) {
        List<Hop> hops = new ArrayList<>();
        for (Service service : view.writers(dataset)) {
            view.wiring(service).into(dataset).forEach(route -> hops.addAll(into(dataset, column, service, route)));
        }
        return hops;
    }

    public List<Hop> from(Dataset input, String column, Service service, Route route) {
        Dataset output = route.output();
        if (output == null || !view.exists(output)) {
            Certainty certainty = route.certainty() == Certainty.DECLARED ? Certainty.DECLARED : Certainty.UNKNOWN;
            return List.of(new Hop(input, service, null, Link.plain(column, ANY, certainty)));
        }
        List<Link> declared = route.linksFrom(input);
        List<Link> links = new ArrayList<>(2);
        for (Link link : declared) {
            if (link.fromColumn().equals(column)) {
                links.add(link);
            }
        }
        if (column.equals(ANY)) {
            links.add(Link.plain(ANY, ANY, Certainty.UNKNOWN));
        } else if (route.certainty() != Certainty.DECLARED) {
            Open open = open(route, output);
            boolean useDeclared = !links.isEmpty();
            List<String> namesakes = open.byName.getOrDefault(fold(column), List.of());
            namesakes.forEach(to -> links.add(Link.plain(column, to, route.certainty())));
            if (!useDeclared) {
                open.unmatched.stream()
                        .filter(to -> !namesakes.contains(to))
                        .forEach(to -> links.add(Link.plain(column, to, Certainty.UNKNOWN)));
            }
            if (links.isEmpty() && (declared.isEmpty() || !open.outputKnown || !open.byName.isEmpty())) {
                links.add(Link.plain(column, ANY, Certainty.UNKNOWN));
            }
        }
        List<Hop> hops = new ArrayList<>(links.size());
        links.forEach(link -> hops.add(new Hop(input, service, output, link)));
        return hops;
    }

    /** Every edge of a route that has an output. */
    Set<Hop> all(Service service, Route route) {
        Set<Hop> hops = new LinkedHashSet<>();
        Dataset output = route.output();
        if (output != null) {
            for (Dataset input : route.inputs()) {
                route.linksFrom(input).forEach(link -> hops.add(new Hop(input, service, output, link)));
            }
            Open open = open(route, output);
            for (Column column : view.facts(output).columns()) {
                if (open.byName.containsKey(fold(column.name()))) {
                    hops.addAll(into(output, column.name(), service, route));
                }
            }
            if (!open.outputKnown) {
                hops.addAll(into(output, ANY, service, route));
            }
        }
        return hops;
    }

    /** The column's name as the dataset spells it, or null if the dataset is known not to have it. */
    public @Nullable String find(Dataset dataset, String column) {
        List<Column> known = view.facts(dataset).columns();
        if (known.isEmpty() || view.facts(dataset).column(column) != null) {
            return column;
        }
        List<String> alike = known.stream()
                .map(Column::name)
                .filter(column::equalsIgnoreCase)
                .toList();
        if (alike.size() == 1) {
            return alike.get(0);
        }
        boolean linked = view.readers(dataset).stream()
                        .flatMap(service -> view.wiring(service).from(dataset).stream())
                        .flatMap(route -> route.linksFrom(dataset).stream())
                        .anyMatch(link -> link.fromColumn().equals(column))
                || into(dataset, column).stream()
                        .anyMatch(hop -> hop.link().certainty() == Certainty.DECLARED && !hop.decidesRows());
        return linked ? column : null;
    }

    private List<Hop> into(Dataset output, String column, Service service, Route route) {
        if (route.inputs().isEmpty()) {
            return List.of(new Hop(null, service, output, Link.plain(ANY, column, Certainty.UNKNOWN)));
        }
        List<Hop> hops = new ArrayList<>(2);
        boolean explained =
                route.certainty() == Certainty.DECLARED || route.constants().contains(column);
        for (Dataset input : route.inputs()) {
            for (Link link : route.linksFrom(input)) {
                boolean named = link.toColumn().equals(column);
                explained |= named && !link.indirect();
                if (named || (link.indirect() && link.toColumn().equals(ANY))) {
                    hops.add(new Hop(input, service, output, link));
                }
            }
        }
        if (!explained || column.equals(ANY)) {
            hops.addAll(assumedInto(output, column, service, route));
        }
        hops.removeIf(hop -> hop.from() != null && !view.exists(hop.from()));
        return hops;
    }

    private List<Hop> assumedInto(Dataset output, String column, Service service, Route route) {
        List<Hop> matched = new ArrayList<>();
        List<Hop> unknown = new ArrayList<>();
        for (Dataset input : route.inputs()) {
            for (Column candidate : view.facts(input).columns()) {
                if (candidate.name().equalsIgnoreCase(column)) {
                    matched.add(
                            new Hop(input, service, output, Link.plain(candidate.name(), column, route.certainty())));
                }
            }
            unknown.add(new Hop(input, service, output, Link.plain(ANY, column, Certainty.UNKNOWN)));
        }
        if (matched.isEmpty()) {
            return unknown;
        }
        // An input whose columns are not known may have one of that name too.
        unknown.stream()
                .filter(hop ->
                        hop.from() != null && view.facts(hop.from()).columns().isEmpty())
                .forEach(matched::add);
        return matched;
    }

    private Open open(Route route, Dataset output) {
        return route.certainty() == Certainty.DECLARED
                ? NOTHING_OPEN
                : openings.computeIfAbsent(route, unused -> analyse(route, output));
    }

    private Open analyse(Route route, Dataset output) {
        Set<String> explained = new HashSet<>(route.constants());
        for (List<Link> links : route.links().values()) {
            for (Link link : links) {
                if (!link.indirect()) {
                    explained.add(link.toColumn());
                }
            }
        }
        List<Column> columns = view.facts(output).columns();
        if (columns.isEmpty()) {
            // OpenLineage's emitters list every column that they derive; an app that adds an edge by hand does not.
            return new Open(Map.of(), List.of(), route.flow() == null && !explained.isEmpty());
        }
        List<String> unexplained = columns.stream()
                .map(Column::name)
                .filter(name -> !explained.contains(name))
                .toList();
        if (unexplained.isEmpty()) {
            return NOTHING_OPEN;
        }
        Map<String, List<String>> byName = new HashMap<>();
        unexplained.forEach(name ->
                byName.computeIfAbsent(fold(name), unused -> new ArrayList<>()).add(name));
        Set<String> offered = new HashSet<>();
        route.inputs()
                .forEach(input -> view.facts(input).columns().forEach(column -> offered.add(fold(column.name()))));
        return new Open(
                byName,
                unexplained.stream()
                        .filter(name -> !offered.contains(fold(name)))
                        .toList(),
                true);
    }

    private static String fold(String name) {
        return name.toLowerCase(Locale.ROOT);
    }
}
