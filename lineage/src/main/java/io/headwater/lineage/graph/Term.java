package io.headwater.lineage.graph;

import java.util.ArrayList;
import java.util.List;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** A word in lower case, and the nodes that were ever known by it. */
public final class Term {
    private static final int COMMON = 8192;
    private static final int FIRST_NAMES = 1024;

    private final String text;
    private final List<Vertex> vertices = new ArrayList<>(1);
    /** A column such as {@code id} is in every table, so a common word keeps its first nodes by name at hand. */
    private @Nullable TreeMap<String, List<Vertex>> first;

    Term(String text) {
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
        first.values().forEach(namesakes -> namesakes.forEach(vertex -> action.accept(vertex.node())));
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
            TreeMap<String, List<Vertex>> kept = new TreeMap<>();
            vertices.forEach(one -> keep(kept, one));
            first = kept;
        }
    }

    private static void keep(NavigableMap<String, List<Vertex>> first, Vertex vertex) {
        if (first.size() < FIRST_NAMES || vertex.name().compareTo(first.lastKey()) <= 0) {
            first.computeIfAbsent(vertex.name(), unused -> new ArrayList<>(1)).add(vertex);
            if (first.size() > FIRST_NAMES) {
                first.pollLastEntry();
            }
        }
    }
}
