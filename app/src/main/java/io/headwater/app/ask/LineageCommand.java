package io.headwater.app.ask;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** {@code headwater lineage}. */
@Command(name = "lineage", description = "Show what feeds a table, topic, service or column, and what it feeds.")
public final class LineageCommand implements Callable<Integer> {
    private static final int DEEPEST_INDENT = 40;

    private enum Direction {
        UPSTREAM,
        DOWNSTREAM,
        BOTH
    }

    private enum Format {
        TEXT,
        JSON,
        OPENLINEAGE,
        MERMAID,
        DOT,
        CSV
    }

    private record Line(String id, int depth) {}

    @Mixin
    private ServerOptions server = new ServerOptions();

    @Mixin
    private Subject subject = new Subject();

    @Option(names = "--direction", paramLabel = "WAY", description = "upstream, downstream or both (the default).")
    private Direction direction = Direction.BOTH;

    @Option(names = "--depth", paramLabel = "N", description = "Pass at most this many services.")
    private @Nullable Integer depth;

    @Option(names = "--limit", paramLabel = "N", description = "Show at most this many nodes. Default: 500.")
    private @Nullable Integer limit;

    @Option(
            names = "--format",
            paramLabel = "FORMAT",
            description = "text (the default), json, openlineage, mermaid, dot or csv.")
    private Format format = Format.TEXT;

    private boolean truncated;

    @Override
    public Integer call() {
        return server.run(() -> {
            JsonNode node = subject.find(server).orElseThrow(subject::notFound);
            if (server.json || format == Format.JSON) {
                server.out().println(ask(node, direction, Format.JSON).json());
            } else if (format != Format.TEXT) {
                server.out().print(ask(node, direction, format).body());
            } else {
                server.out()
                        .println(Table.printable(
                                (subject.column == null ? "" : "column " + subject.column + " of ")
                                        + Subject.describe(node),
                                false));
                for (Direction way : direction == Direction.BOTH
                        ? List.of(Direction.UPSTREAM, Direction.DOWNSTREAM)
                        : List.of(direction)) {
                    print(ask(node, way, Format.JSON).json(), way);
                }
            }
            if (truncated) {
                server.err().println("There is more. Raise --limit to see it.");
            }
            return ExitCode.OK;
        });
    }

    private ServerOptions.Answer ask(JsonNode node, Direction way, Format as) {
        Map<String, @Nullable Object> parameters = subject.parameters();
        parameters.put("direction", way);
        parameters.put("depth", depth);
        parameters.put("limit", limit);
        parameters.put("format", as);
        ServerOptions.Answer answer = server.get("/nodes/" + node.path("id").asText() + "/lineage", parameters);
        truncated |= answer.truncated();
        return answer;
    }

    private void print(JsonNode graph, Direction way) {
        Map<String, JsonNode> nodes = new HashMap<>();
        graph.path("nodes").forEach(node -> nodes.put(node.path("id").asText(), node));
        boolean empty = graph.path("edges").isEmpty();
        server.out().println();
        server.out().println(way.name().toLowerCase(Locale.ROOT) + (empty ? ": nothing" : ":"));
        if (graph.path("columnEdges").isEmpty()) {
            tree(graph, nodes, way == Direction.UPSTREAM);
            return;
        }
        Table table = new Table("FROM", "SERVICE", "TO", "CERTAINTY", "EXPRESSION");
        for (JsonNode edge : graph.path("columnEdges")) {
            table.add(
                    name(nodes, edge, "from") + "." + edge.path("fromColumn").asText(),
                    name(nodes, edge, "service"),
                    name(nodes, edge, "to") + "." + edge.path("toColumn").asText(),
                    edge.path("certainty").asText(),
                    edge.path("expression").asText());
        }
        table.print(server.out());
    }

    private void tree(JsonNode graph, Map<String, JsonNode> nodes, boolean up) {
        Map<String, List<String>> next = new HashMap<>();
        for (JsonNode edge : graph.path("edges")) {
            next.computeIfAbsent(edge.path(up ? "to" : "from").asText(), unused -> new ArrayList<>())
                    .add(edge.path(up ? "from" : "to").asText());
        }
        Set<String> shown = new HashSet<>();
        Deque<Line> lines =
                new ArrayDeque<>(List.of(new Line(graph.at("/nodes/0/id").asText(), 0)));
        while (!lines.isEmpty()) {
            Line line = lines.pop();
            List<String> children = next.getOrDefault(line.id, List.of());
            boolean first = shown.add(line.id);
            if (line.depth > 0) {
                server.out()
                        .println("  ".repeat(Math.min(line.depth, DEEPEST_INDENT))
                                + (up ? "<- " : "-> ")
                                + Table.printable(Subject.describe(Objects.requireNonNull(nodes.get(line.id))), false)
                                + (first || children.isEmpty() ? "" : " (as above)"));
            }
            for (int i = children.size() - 1; first && i >= 0; i--) {
                lines.push(new Line(children.get(i), line.depth + 1));
            }
        }
    }

    private static String name(Map<String, JsonNode> nodes, JsonNode edge, String end) {
        return Objects.requireNonNull(nodes.get(edge.path(end).asText()))
                .path("name")
                .asText();
    }
}
