package io.headwater.metadata.topology;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * The text that Kafka Streams prints for a topology, read into nodes.
 *
 * @param description the text without what topic name extractors print, which changes at every start and could be anything
 */
public record TopologyText(String description, List<Node> nodes) {
    /** Of one name. This, and the atomic groups below, keep the time linear for any text that is posted. */
    private static final int MOST_PIECES = 32;

    private static final Pattern SUBTOPOLOGY = Pattern.compile("Sub-topology: (\\d{1,9})(.*)");
    private static final Pattern SOURCE = Pattern.compile("Source: (?>(.+?) \\(topics: )(.*)\\)");
    private static final Pattern PROCESSOR = Pattern.compile("Processor: (?>(.+?) \\(stores: \\[)(.*)]\\)");
    private static final Pattern SINK =
            Pattern.compile("Sink: (?>(.+?) \\((?=topic: |extractor class: ))(?:topic: (.*)\\)|extractor class: .*)");
    private static final Pattern TOPIC = Pattern.compile("[\\w.-]+");
    private static final Pattern STRUCTURE = Pattern.compile("(Topologies:|Topology: |Sub-topology: |<-- |--> ).*");

    /** A step of a topology. */
    public sealed interface Node {
        String name();

        /** The number of its sub-topology. */
        int subtopology();

        /** The names of the nodes that it passes records to. */
        List<String> next();
    }

    /** Reads either {@code topics} or a {@code pattern}; a global source fills a global store. */
    public record Source(
            String name,
            int subtopology,
            List<String> next,
            List<String> topics,
            @Nullable String pattern,
            boolean global)
            implements Node {}

    /** Works on records, with the help of its stores. */
    public record Processor(String name, int subtopology, List<String> next, List<String> stores, boolean global)
            implements Node {}

    /** Writes to {@code topic}, or, if that is null, to one chosen for each record. */
    public record Sink(
            String name, int subtopology, @Nullable String topic) implements Node {
        @Override
        public List<String> next() {
            return List.of();
        }
    }

    private record Entry(Matcher line, int subtopology, boolean global) {}

    /** Reads what {@code Topology.describe()} prints. Lines that it does not know are left out. */
    public static TopologyText parse(String text) {
        StringBuilder description = new StringBuilder();
        Map<String, Entry> entries = new LinkedHashMap<>();
        Map<String, String> arrows = new LinkedHashMap<>();
        int subtopology = 0;
        boolean global = false;
        String current = "";
        for (String line : text.lines().toList()) {
            String bare = line.strip();
            Matcher node = node(bare);
            Matcher section = SUBTOPOLOGY.matcher(bare);
            if (node != null) {
                current = node.group(1);
                entries.put(current, new Entry(node, subtopology, global));
            } else if (section.matches()) {
                subtopology = Integer.parseInt(section.group(1));
                global = section.group(2).contains("global store");
            } else if (bare.startsWith("--> ")) {
                arrows.put(current, bare.substring("--> ".length()));
            }
            if (node != null || STRUCTURE.matcher(bare).matches()) {
                description.append(line.replaceFirst("\\(extractor class: .*", "(extractor class: dynamic)"));
                description.append('\n');
            }
        }
        List<Node> nodes = new ArrayList<>();
        entries.forEach((name, entry) ->
                nodes.add(build(entry, successors(arrows.getOrDefault(name, ""), entries.keySet()))));
        return new TopologyText(description.toString(), List.copyOf(nodes));
    }

    /** The nodes of one kind. */
    public <T extends Node> List<T> all(Class<T> kind) {
        return nodes.stream().filter(kind::isInstance).map(kind::cast).toList();
    }

    private static @Nullable Matcher node(String line) {
        for (Pattern kind : List.of(SOURCE, PROCESSOR, SINK)) {
            Matcher matcher = kind.matcher(line);
            if (matcher.matches()) {
                return matcher;
            }
        }
        return null;
    }

    private static Node build(Entry entry, List<String> next) {
        String name = entry.line().group(1);
        String detail = entry.line().group(2);
        if (entry.line().pattern().equals(SINK)) {
            return new Sink(name, entry.subtopology(), detail);
        }
        if (entry.line().pattern().equals(PROCESSOR)) {
            return new Processor(
                    name, entry.subtopology(), next, detail.isEmpty() ? List.of() : items(detail), entry.global());
        }
        // A pattern may begin and end with a bracket too, but then holds more than topic names.
        if (detail.startsWith("[") && detail.endsWith("]")) {
            List<String> topics = items(detail.substring(1, detail.length() - 1));
            if (topics.stream().allMatch(TOPIC.asMatchPredicate())) {
                return new Source(name, entry.subtopology(), next, topics, null, entry.global());
            }
        }
        return new Source(name, entry.subtopology(), next, List.of(), detail, entry.global());
    }

    /** The Processor API allows commas in a name, so pieces are joined until they name a node. */
    private static List<String> successors(String arrow, Set<String> names) {
        List<String> next = new ArrayList<>();
        String name = "";
        int pieces = 0;
        for (String piece : items(arrow)) {
            if (++pieces > MOST_PIECES) {
                break;
            }
            name = name.isEmpty() ? piece : name + ", " + piece;
            if (names.contains(name)) {
                next.add(name);
                name = "";
                pieces = 0;
            }
        }
        return next;
    }

    private static List<String> items(String list) {
        return List.of(list.split(", ", -1));
    }
}
