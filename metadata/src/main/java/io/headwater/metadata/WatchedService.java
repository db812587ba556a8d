package io.headwater.metadata;

import io.headwater.metadata.topology.TopologyPaths;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.SortedSet;
import java.util.TreeMap;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Someone else's service: declares the topics found by watching it, together with what the app itself has added. */
final class WatchedService {
    private static final Logger LOG = LoggerFactory.getLogger(WatchedService.class);
    private static final int MAX_PAIRS = 100_000;

    /** Begins a service's report, as {@link MetadataPublisher#service} does. */
    interface Reports {
        ServiceReport begin(String namespace, String name, String kind);
    }

    private record Said(TopologyPaths paths, long revision, boolean complete) {}

    private final AppSettings settings;
    private final String namespace;
    private final String name;
    private final ServiceReport report;
    private final Duration settle;
    private final long startedAt = System.nanoTime();
    private @Nullable Said said;

    WatchedService(Reports reports, AppSettings settings, String namespace, String name, String kind) {
        this.settings = settings;
        this.namespace = namespace;
        this.name = name;
        settle = settings.settle();
        report = reports.begin(namespace, name, kind);
        report.version(settings.text("headwater.version"));
    }

    ServiceReport report() {
        return report;
    }

    /** Sets the version, unless the settings give one. */
    void version(String version) {
        report.version(settings.text("headwater.version", version));
    }

    /** Declares that any input may reach any output. */
    void declare(SortedSet<String> inputs, Set<String> outputs) {
        SortedMap<String, SortedSet<String>> feeds = new TreeMap<>();
        outputs.forEach(output -> feeds.put(output, inputs));
        declare(new TopologyPaths(inputs, feeds, new TreeMap<>(), new TreeSet<>()), null);
    }

    void declare(TopologyPaths paths, @Nullable TopologyFacet topology) {
        // Topics that show only in use may yet come, so for a while those of earlier runs stay.
        boolean observed = topology == null
                || !topology.patterns().isEmpty()
                || !topology.dynamicSinks().isEmpty();
        boolean settled = Duration.ofNanos(System.nanoTime() - startedAt).compareTo(settle) >= 0;
        AppLineage.Additions additions = AppLineage.additions(namespace, name);
        Said now = new Said(paths, additions.revision(), !observed || settled);
        if (now.equals(said)) {
            return;
        }
        said = now;
        List<Flow> flows = flows(paths, additions.flows().values());
        if (!flows.isEmpty()) {
            report.replace(flows, additions.about().or(settings.about()), topology, observed, now.complete());
        }
    }

    private List<Flow> flows(TopologyPaths paths, Collection<Flow> declared) {
        Map<Dataset, Set<Dataset>> covered = new HashMap<>();
        for (Flow flow : declared) {
            if (flow.output() != null) {
                covered.computeIfAbsent(flow.output(), unused -> new HashSet<>())
                        .addAll(flow.inputs());
            }
        }
        long pairs = paths.feeds().values().stream().mapToLong(Set::size).sum();
        if (pairs > MAX_PAIRS) {
            LOG.warn(
                    "{} links {} pairs of topics, and the limit is {}: its topics are shown without the links between"
                            + " them. Give its clients different values of headwater.name",
                    name,
                    pairs,
                    MAX_PAIRS);
        }
        List<Flow> flows = new ArrayList<>(declared);
        paths.feeds()
                .forEach((output, inputs) ->
                        add(flows, pairs > MAX_PAIRS ? Set.of() : inputs, output, Certainty.INFERRED, covered));
        paths.mayFeed().forEach((output, inputs) -> add(flows, inputs, output, Certainty.UNKNOWN, covered));
        Set<Dataset> linked = new HashSet<>();
        flows.forEach(flow -> linked.addAll(flow.inputs()));
        List<Dataset> onlyRead = topicsExcept(paths.inputs(), linked);
        if (!onlyRead.isEmpty()) {
            flows.add(Flow.opaque(id("", onlyRead), onlyRead, null));
        }
        return flows;
    }

    private void add(
            List<Flow> flows, Set<String> from, String to, Certainty certainty, Map<Dataset, Set<Dataset>> covered) {
        Dataset output = settings.topic(to);
        List<Dataset> inputs = topicsExcept(from, covered.getOrDefault(output, Set.of()));
        if (!inputs.isEmpty() || !covered.containsKey(output)) {
            String id = id(certainty == Certainty.UNKNOWN ? to + "?" : to, inputs);
            flows.add(Flow.opaque(id, inputs, output).withCertainty(certainty));
        }
    }

    private List<Dataset> topicsExcept(Set<String> names, Set<Dataset> except) {
        return names.stream()
                .map(settings::topic)
                .filter(topic -> !except.contains(topic))
                .toList();
    }

    /** The id depends on the inputs, so that an instance that has met only some never replaces a fuller flow. */
    private static String id(String output, List<Dataset> inputs) {
        return output + "<"
                + Integer.toHexString(
                        inputs.stream().map(Dataset::name).toList().hashCode());
    }
}
