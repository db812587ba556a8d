package io.headwater.metadata.topology;

import io.headwater.metadata.topology.TopologyText.Node;
import io.headwater.metadata.topology.TopologyText.Processor;
import io.headwater.metadata.topology.TopologyText.Sink;
import io.headwater.metadata.topology.TopologyText.Source;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Set;
import java.util.SortedMap;
import java.util.SortedSet;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.regex.Pattern;

/**
 * Which of a Streams app's input topics reach which of its output topics: from node to node, through shared stores and
 * through internal topics.
 *
 * @param feeds for each output, the inputs that reach it
 * @param mayFeed for each output, the topics of global stores that may reach it; the text does not say who reads those
 * @param internalTopics repartition and join topics, as the text names them: without the application id
 */
public record TopologyPaths(
        SortedSet<String> inputs,
        SortedMap<String, SortedSet<String>> feeds,
        SortedMap<String, SortedSet<String>> mayFeed,
        SortedSet<String> internalTopics) {

    private static final Pattern INTERNAL =
            Pattern.compile("(?i).*-(repartition|subscription-(registration|response)(-\\d+)?-topic)");
    private static final Pattern GENERATED = Pattern.compile("[A-Z-]+-\\d{10}|.*-repartition-filter");
    private static final Pattern JOIN = Pattern.compile("KSTREAM-(LEFT)?JOIN-\\d{10}");
    private static final Pattern OWN_CODE = Pattern.compile("K(STREAM|TABLE)-(PROCESS|TRANSFORM)[A-Z]*-\\d{10}");
    private static final Pattern ONLY_READS_STORES =
            Pattern.compile("K(STREAM|TABLE)-((LEFT)?JOIN|(JOIN|OUTER)(THIS|OTHER)|.*-RESOLVER-PROCESSOR)-\\d{10}");

    /**
     * Follows the paths of a topology.
     *
     * @param seen by node name, the topics that the running app has read or written there; this fills in patterns and
     *     dynamic sinks
     */
    public static TopologyPaths of(TopologyText text, Map<String, Set<String>> seen) {
        NavigableSet<String> internal = internalTopics(text, seen);
        Map<Object, List<Object>> links = links(text, internal);
        TopologyPaths paths = new TopologyPaths(new TreeSet<>(), new TreeMap<>(), new TreeMap<>(), internal);
        Map<String, Set<String>> written = new HashMap<>();
        for (Sink sink : text.all(Sink.class)) {
            Set<String> topics = sink.topic() == null ? seen.getOrDefault(sink.name(), Set.of()) : Set.of(sink.topic());
            if (sink.topic() == null || !internal.contains(sink.topic())) {
                written.put(sink.name(), topics);
                topics.forEach(topic -> paths.feeds.putIfAbsent(topic, new TreeSet<>()));
            }
        }
        List<Source> globals =
                text.all(Source.class).stream().filter(Source::global).toList();
        for (Source source : text.all(Source.class)) {
            Set<String> topics = new TreeSet<>(
                    source.pattern() == null ? source.topics() : seen.getOrDefault(source.name(), Set.of()));
            topics.removeAll(internal);
            paths.inputs.addAll(topics);
            List<String> starts = new ArrayList<>(List.of(source.name()));
            if (source.global() && globals.size() == 1) {
                starts.addAll(globalReaders(text, true));
            }
            connect(paths.feeds, topics, outputs(starts, links, written));
            if (source.global()) {
                Set<String> maybe = outputs(globalReaders(text, false), links, written);
                maybe.removeAll(outputs(starts, links, written));
                connect(paths.mayFeed, topics, maybe);
            }
        }
        return paths;
    }

    /** An internal topic is written and read by the app, and its real name differs from the one in the text. */
    private static NavigableSet<String> internalTopics(TopologyText text, Map<String, Set<String>> seen) {
        Set<String> read = new HashSet<>();
        text.all(Source.class).forEach(source -> read.addAll(source.topics()));
        NavigableSet<String> internal = new TreeSet<>();
        for (Sink sink : text.all(Sink.class)) {
            String topic = sink.topic();
            if (topic != null && read.contains(topic) && INTERNAL.matcher(topic).matches()) {
                internal.add(topic);
            }
        }
        seen.values().forEach(internal::removeAll);
        return internal;
    }

    private record Store(String name) {}

    private record Topic(String name) {}

    /** Where data goes next, from a node's name, a store or an internal topic. */
    private static Map<Object, List<Object>> links(TopologyText text, Set<String> internal) {
        Map<Object, List<Object>> links = new HashMap<>();
        for (Node node : text.nodes()) {
            node.next().forEach(next -> link(links, node.name(), next));
            if (node instanceof Processor processor) {
                for (String store : processor.stores()) {
                    link(links, new Store(store), node.name());
                    if (!ONLY_READS_STORES.matcher(node.name()).matches()) {
                        link(links, node.name(), new Store(store));
                    }
                }
            } else if (node instanceof Source source) {
                source.topics().forEach(topic -> link(links, new Topic(topic), node.name()));
            } else if (node instanceof Sink sink && sink.topic() != null && internal.contains(sink.topic())) {
                link(links, node.name(), new Topic(sink.topic()));
            }
        }
        return links;
    }

    /** A join that lists no store is with a global table. Any node with the user's own name or code might read one. */
    private static List<String> globalReaders(TopologyText text, boolean surely) {
        return text.all(Processor.class).stream()
                .filter(node -> (JOIN.matcher(node.name()).matches()
                                && node.stores().isEmpty())
                        || (!surely
                                && (OWN_CODE.matcher(node.name()).matches()
                                        || !GENERATED.matcher(node.name()).matches())))
                .map(Processor::name)
                .toList();
    }

    private static Set<String> outputs(
            Collection<String> starts, Map<Object, List<Object>> links, Map<String, Set<String>> written) {
        Set<Object> reached = new HashSet<>(starts);
        Deque<Object> open = new ArrayDeque<>(reached);
        Set<String> outputs = new HashSet<>();
        while (!open.isEmpty()) {
            Object step = open.pop();
            if (step instanceof String node) {
                outputs.addAll(written.getOrDefault(node, Set.of()));
            }
            links.getOrDefault(step, List.of()).stream().filter(reached::add).forEach(open::push);
        }
        return outputs;
    }

    private static void link(Map<Object, List<Object>> links, Object from, Object to) {
        links.computeIfAbsent(from, unused -> new ArrayList<>()).add(to);
    }

    private static void connect(Map<String, SortedSet<String>> feeds, Set<String> inputs, Set<String> outputs) {
        outputs.forEach(output ->
                feeds.computeIfAbsent(output, unused -> new TreeSet<>()).addAll(inputs));
    }
}
