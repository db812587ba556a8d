package io.headwater.lineage.graph;

import io.headwater.lineage.event.DatasetName;
import io.headwater.lineage.event.Derivation;
import io.headwater.lineage.event.Link;
import io.headwater.lineage.event.Mention;
import io.headwater.lineage.event.Mention.Role;
import io.headwater.lineage.event.Statement;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;

/** The routes through one service, by input and by output. */
public final class Wiring {
    static final Wiring NONE = new Wiring(List.of());

    private final List<Route> routes;
    private final Map<Dataset, List<Route>> byInput = new LinkedHashMap<>(4);
    private final Map<Dataset, List<Route>> byOutput = new LinkedHashMap<>(4);

    @SuppressWarnings("ReferenceEquality") // Where every input feeds every output, the routes share one list.
    Wiring(List<Route> routes) {
        this.routes = List.copyOf(routes);
        int start = 0;
        for (int end = 1; end <= routes.size(); end++) {
            List<Dataset> inputs = routes.get(start).inputs();
            if (end == routes.size() || routes.get(end).inputs() != inputs) {
                List<Route> sharing = List.copyOf(routes.subList(start, end));
                inputs.forEach(input -> add(byInput, input, sharing));
                start = end;
            }
        }
        for (Route route : routes) {
            if (route.output() != null) {
                add(byOutput, route.output(), List.of(route));
            }
        }
    }

    public List<Route> routes() {
        return routes;
    }

    public Set<Dataset> inputs() {
        return byInput.keySet();
    }

    public Set<Dataset> outputs() {
        return byOutput.keySet();
    }

    public List<Route> from(Dataset input) {
        return byInput.getOrDefault(input, List.of());
    }

    public List<Route> into(Dataset output) {
        return byOutput.getOrDefault(output, List.of());
    }

    /** A list is shared until a second one joins it, and only then copied into one that can grow. */
    private static void add(Map<Dataset, List<Route>> index, Dataset dataset, List<Route> more) {
        index.merge(dataset, more, (present, unused) -> {
            List<Route> both = present instanceof ArrayList ? present : new ArrayList<>(present);
            both.addAll(more);
            return both;
        });
    }

    /**
     * The routes of statements that add up: one flow, or the events of one run. An output without declared sources is
     * fed by every input. An input that is no one's declared source feeds every output that admits more.
     */
    static List<Route> routesOf(Collection<Statement> statements, Function<DatasetName, Dataset> datasets) {
        Set<Dataset> inputs = new LinkedHashSet<>();
        Map<Dataset, List<Derivation>> outputs = new LinkedHashMap<>();
        Set<Dataset> paired = new HashSet<>();
        Statement.Flow flow = null;
        for (Statement statement : statements) {
            flow = statement.flow();
            for (Mention mention : statement.mentions()) {
                if (mention.role() == Role.READ) {
                    inputs.add(datasets.apply(mention.dataset()));
                } else if (mention.role() == Role.WRITTEN) {
                    outputs.putIfAbsent(datasets.apply(mention.dataset()), new ArrayList<>());
                }
            }
            for (Derivation derivation : statement.derivations()) {
                outputs.computeIfAbsent(datasets.apply(derivation.output()), unused -> new ArrayList<>())
                        .add(derivation);
                derivation.sources().forEach(source -> paired.add(datasets.apply(source.input())));
            }
        }
        List<Dataset> all = List.copyOf(inputs);
        List<Dataset> unpaired =
                all.stream().filter(input -> !paired.contains(input)).toList();
        List<Route> routes = new ArrayList<>();
        boolean allRouted = unpaired.isEmpty();
        for (var output : outputs.entrySet()) {
            List<Derivation> derivations = output.getValue();
            Map<Dataset, List<Link>> links = new LinkedHashMap<>();
            List<String> constants = new ArrayList<>();
            boolean exhaustive = false;
            for (Derivation derivation : derivations) {
                exhaustive |= derivation.exhaustive();
                constants.addAll(derivation.constants());
                derivation
                        .sources()
                        .forEach(source -> links.merge(datasets.apply(source.input()), source.links(), Wiring::union));
            }
            List<Dataset> feeding =
                    derivations.isEmpty() ? all : union(List.copyOf(links.keySet()), exhaustive ? List.of() : unpaired);
            allRouted |= !exhaustive;
            routes.add(new Route(feeding, output.getKey(), Map.copyOf(links), List.copyOf(constants), flow));
        }
        if (!allRouted) {
            routes.add(new Route(unpaired, null, Map.of(), List.of(), flow));
        }
        return routes;
    }

    private static <T> List<T> union(List<T> one, List<T> other) {
        return other.isEmpty()
                ? one
                : Stream.concat(one.stream(), other.stream()).distinct().toList();
    }
}
