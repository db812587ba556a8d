package io.headwater.lineage.report;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.headwater.lineage.event.Link;
import io.headwater.lineage.graph.Dataset;
import io.headwater.lineage.graph.EdgeFigures;
import io.headwater.lineage.graph.Node;
import io.headwater.lineage.graph.Service;
import io.headwater.lineage.graph.View;
import io.headwater.lineage.graph.Wiring;
import io.headwater.lineage.walk.Hop;
import io.headwater.lineage.walk.Subgraph;
import io.headwater.lineage.walk.Subgraph.Edge;
import java.util.Collection;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A subgraph as JSON. */
public final class GraphReport {
    private GraphReport() {}

    /** With {@code earlier}, what differs from that view is marked. */
    public static ObjectNode of(View view, @Nullable View earlier, Subgraph graph) {
        ObjectNode reply = Json.object();
        ArrayNode nodes = reply.putArray("nodes");
        for (Node node : graph.nodes()) {
            boolean removed = earlier != null && !view.exists(node) && earlier.exists(node);
            ObjectNode json = Json.node(earlier != null && removed ? earlier : view, node);
            nodes.add(json);
            beyond(json, view, node, graph);
            if (earlier != null) {
                change(json, earlier.exists(node), view.exists(node));
            }
        }
        Map<Service, EdgeFigures> figures = new HashMap<>();
        ArrayNode edges = reply.putArray("edges");
        for (Edge edge : graph.edges()) {
            ObjectNode json = edges.addObject()
                    .put("from", edge.from().id())
                    .put("to", edge.to().id());
            if (earlier != null) {
                change(json, edge.holdsIn(earlier), edge.holdsIn(view));
            }
            if (view.isPresent()) {
                Json.figures(
                        json,
                        figures.computeIfAbsent(edge.service(), service -> new EdgeFigures(view, service))
                                .of(edge.dataset(), edge.to() instanceof Service));
            }
        }
        if (graph.hops() != null) {
            ArrayNode columnEdges = reply.putArray("columnEdges");
            graph.hops().forEach(hop -> columnEdge(columnEdges.addObject(), hop));
        }
        return reply.put("truncated", graph.truncated());
    }

    private static void change(ObjectNode json, boolean before, boolean after) {
        if (before != after) {
            json.put("change", after ? "added" : "removed");
        }
    }

    private static void beyond(ObjectNode json, View view, Node node, Subgraph graph) {
        if (node instanceof Dataset dataset) {
            count(json, "moreUpstream", view, view.writers(dataset), graph);
            count(json, "moreDownstream", view, view.readers(dataset), graph);
        } else {
            Wiring wiring = view.wiring((Service) node);
            count(json, "moreUpstream", view, wiring.inputs(), graph);
            count(json, "moreDownstream", view, wiring.outputs(), graph);
        }
    }

    private static void count(
            ObjectNode json, String key, View view, Collection<? extends Node> neighbours, Subgraph graph) {
        int more = 0;
        for (Node neighbour : neighbours) {
            if (!graph.nodes().contains(neighbour) && view.exists(neighbour)) {
                more++;
            }
        }
        if (more > 0) {
            json.put(key, more);
        }
    }

    private static void columnEdge(ObjectNode json, Hop hop) {
        Link link = hop.link();
        json.put("from", Objects.requireNonNull(hop.from()).id())
                .put("fromColumn", link.fromColumn())
                .put("to", Objects.requireNonNull(hop.to()).id())
                .put("toColumn", link.toColumn())
                .put("certainty", Json.label(link.certainty()))
                .put("service", hop.service().id());
        Json.put(json, "expression", link.expression());
        Json.flag(json, "masking", link.masking());
        Json.flag(json, "indirect", link.indirect());
    }
}
