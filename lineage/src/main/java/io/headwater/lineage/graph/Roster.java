package io.headwater.lineage.graph;

import io.headwater.lineage.event.Occasion.Phase;
import java.util.ArrayList;
import java.util.List;
import org.jgrapht.graph.DefaultEdge;
import org.jgrapht.graph.DirectedAcyclicGraph;
import org.jgrapht.graph.GraphCycleProhibitedException;
import org.jgrapht.traverse.TopologicalOrderIterator;

/**
 * A pipeline's services in brief.
 *
 * @param first the first few by name, upstream before downstream
 * @param watched those that have live figures or have failed; no other can need attention
 */
public record Roster(String pipeline, int size, List<Service> first, List<Service> watched) {
    private static final int SERVICES_ORDERED = 50;

    static Roster of(View view, String pipeline) {
        List<Service> services = view.services(pipeline).sorted(Node.BY_NAME).toList();
        return new Roster(
                pipeline,
                services.size(),
                upstreamFirst(view, services.subList(0, Math.min(SERVICES_ORDERED, services.size()))),
                services.stream()
                        .filter(service -> service.pulse != null
                                || !view.facts(service).instances().isEmpty()
                                || view.facts(service).newestRun() == Phase.FAILED)
                        .toList());
    }

    private static List<Service> upstreamFirst(View view, List<Service> services) {
        DirectedAcyclicGraph<Service, DefaultEdge> feeds = new DirectedAcyclicGraph<>(DefaultEdge.class);
        services.forEach(feeds::addVertex);
        for (Service service : services) {
            for (Dataset input : view.wiring(service).inputs()) {
                for (Service writer : view.everWriting(input)) {
                    try {
                        if (feeds.containsVertex(writer)
                                && !writer.equals(service)
                                && view.wiring(writer).outputs().contains(input)) {
                            feeds.addEdge(writer, service);
                        }
                    } catch (GraphCycleProhibitedException cycle) {
                        // A cycle has no first member; leaving out the edge that closes it picks one.
                    }
                }
            }
        }
        List<Service> ordered = new ArrayList<>();
        new TopologicalOrderIterator<>(feeds, Node.BY_NAME::compare).forEachRemaining(ordered::add);
        return ordered;
    }
}
