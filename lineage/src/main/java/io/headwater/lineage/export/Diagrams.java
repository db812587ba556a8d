package io.headwater.lineage.export;

import io.headwater.lineage.graph.Dataset;
import io.headwater.lineage.graph.Node;
import io.headwater.lineage.graph.Service;
import io.headwater.lineage.graph.View;
import io.headwater.lineage.walk.Hop;
import io.headwater.lineage.walk.Place;
import io.headwater.lineage.walk.Subgraph;
import io.headwater.metadata.Certainty;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** A subgraph as Mermaid or DOT. If columns were followed, they are the boxes, and services label the arrows. */
public final class Diagrams {
    private record Box(String id, String label, String kind) {}

    private record Arrow(String from, String to, String label, boolean sure) {}

    private final Map<Object, Box> boxes = new LinkedHashMap<>();
    private final List<Arrow> arrows = new ArrayList<>();

    private Diagrams(View view, Subgraph graph) {
        if (graph.hops() == null || graph.hops().isEmpty()) {
            graph.nodes().forEach(node -> box(node, node.name(), view.kind(node)));
            graph.edges().forEach(edge -> arrows.add(new Arrow(id(edge.from()), id(edge.to()), "", true)));
            return;
        }
        for (Hop hop : graph.hops()) {
            Service service = hop.service();
            String expression = hop.link().expression();
            arrows.add(new Arrow(
                    column(view, Objects.requireNonNull(hop.from()), hop.link().fromColumn()),
                    column(view, Objects.requireNonNull(hop.to()), hop.link().toColumn()),
                    expression == null ? service.name() : service.name() + ": " + expression,
                    hop.link().certainty() == Certainty.DECLARED));
        }
    }

    public static String mermaid(View view, Subgraph graph) {
        Diagrams diagram = new Diagrams(view, graph);
        StringBuilder text = new StringBuilder("flowchart LR\n");
        for (Box box : diagram.boxes.values()) {
            String shape = switch (box.kind) {
                case "service" -> "([%s])";
                case "table" -> "[(%s)]";
                case "topic" -> "[[%s]]";
                default -> "[%s]";
            };
            text.append("  ")
                    .append(box.id)
                    .append(shape.replace("%s", mermaidText(box.label)))
                    .append('\n');
        }
        for (Arrow arrow : diagram.arrows) {
            text.append("  ").append(arrow.from).append(arrow.sure ? " -->" : " -.->");
            text.append(arrow.label.isEmpty() ? "" : "|" + mermaidText(arrow.label) + "|")
                    .append(' ')
                    .append(arrow.to)
                    .append('\n');
        }
        return text.toString();
    }

    public static String dot(View view, Subgraph graph) {
        Diagrams diagram = new Diagrams(view, graph);
        StringBuilder text = new StringBuilder("digraph lineage {\n  rankdir=LR;\n");
        for (Box box : diagram.boxes.values()) {
            String shape = switch (box.kind) {
                case "service" -> "ellipse";
                case "table" -> "cylinder";
                case "topic" -> "box";
                default -> "note";
            };
            text.append("  ")
                    .append(box.id)
                    .append(" [label=")
                    .append(dotText(box.label))
                    .append(", shape=")
                    .append(shape)
                    .append("];\n");
        }
        for (Arrow arrow : diagram.arrows) {
            text.append("  ").append(arrow.from).append(" -> ").append(arrow.to);
            if (!arrow.label.isEmpty()) {
                text.append(" [label=").append(dotText(arrow.label)).append(arrow.sure ? "]" : ", style=dashed]");
            }
            text.append(";\n");
        }
        return text.append("}\n").toString();
    }

    private String column(View view, Dataset dataset, String column) {
        return box(new Place(dataset, column), dataset.name() + "." + column, view.kind(dataset));
    }

    private String box(Object subject, String label, String kind) {
        return boxes.computeIfAbsent(subject, unused -> new Box("n" + boxes.size(), label, kind)).id;
    }

    private String id(Node node) {
        return Objects.requireNonNull(boxes.get(node)).id;
    }

    /** Mermaid reads HTML, Markdown and its own directives inside a label, but not through character codes. */
    private static String mermaidText(String label) {
        StringBuilder text = new StringBuilder("\"");
        label.codePoints().forEach(c -> {
            if (c < ' ' || "\"#&<>`%\\$|;".indexOf(c) >= 0) {
                text.append('#').append(c).append(';');
            } else {
                text.appendCodePoint(c);
            }
        });
        return text.append('"').toString();
    }

    private static String dotText(String label) {
        return '"'
                + label.replace("\\", "\\\\")
                        .replace("\"", "\\\"")
                        .replace("&", "&amp;")
                        .replaceAll("\\R", "\\\\n")
                + '"';
    }
}
