package io.headwater.lineage.graph;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** A word in lower case, and the nodes that were ever known by it. */
public final class Term {
    private static final int COMMON = 8192;
    private static final int FIRST_NAMES = 1024;

    final int index;
    private final String text;
    private final List<Vertex> vertices = new ArrayList<>(1);
    /** A column such as {@code id} is in every table, so a common word keeps its first nodes of each kind at hand. */
    private @Nullable Map<Integer, NavigableMap<String, List<Vertex>>> first;

    Term(String text, int index) {
        this.index = index;
        this.text = text;
    }

    public String text() {
        return text;
    }

    public void forEachNode(Consumer<Node> action) {
        vertices.forEach(vertex -> action.accept(vertex.node()));
    }

    /** Gives the nodes that come first by name, and returns whether there are others. */
    public boolean forFirstNodes(Consumer<Node> action) {
        if (first == null) {
            forEachNode(action);
            return false;
        }
        for (NavigableMap<String, List<Vertex>> ofKind : first.values()) {
            ofKind.values().forEach(namesakes -> namesakes.forEach(vertex -> action.accept(vertex.node())));
        }
        return true;
    }

    void add(Vertex vertex) {
        if (!vertices.isEmpty() && vertices.get(vertices.size() - 1).equals(vertex)) {
            return;
        }
        vertices.add(vertex);
        if (first != null) {
            keep(first, vertex);
        } else if (vertices.size() > COMMON) {
            Map<Integer, NavigableMap<String, List<Vertex>>> kept = new TreeMap<>();
            vertices.forEach(one -> keep(kept, one));
            first = kept;
        }
    }

    private static void keep(Map<Integer, NavigableMap<String, List<Vertex>>> byKinds, Vertex vertex) {
        NavigableMap<String, List<Vertex>> first = byKinds.computeIfAbsent(vertex.kinds(), unused -> new TreeMap<>());
        if (first.size() < FIRST_NAMES || vertex.name().compareTo(first.lastKey()) <= 0) {
            first.computeIfAbsent(vertex.name(), unused -> new ArrayList<>(1)).add(vertex);
            if (first.size() > FIRST_NAMES) {
                first.pollLastEntry();
            }
        }
    }
}
