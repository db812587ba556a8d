package io.headwater.lineage.rest;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.headwater.lineage.event.Column;
import io.headwater.lineage.export.Csv;
import io.headwater.lineage.export.Diagrams;
import io.headwater.lineage.export.OpenLineage;
import io.headwater.lineage.graph.Dataset;
import io.headwater.lineage.graph.Node;
import io.headwater.lineage.graph.View;
import io.headwater.lineage.impact.Affected;
import io.headwater.lineage.impact.Impact;
import io.headwater.lineage.impact.Proposal;
import io.headwater.lineage.report.Details;
import io.headwater.lineage.report.GraphReport;
import io.headwater.lineage.report.History;
import io.headwater.lineage.report.ImpactReport;
import io.headwater.lineage.report.Landscape;
import io.headwater.lineage.report.Search;
import io.headwater.lineage.walk.Bounds;
import io.headwater.lineage.walk.ColumnWalk;
import io.headwater.lineage.walk.Columns;
import io.headwater.lineage.walk.Direction;
import io.headwater.lineage.walk.Place;
import io.headwater.lineage.walk.Subgraph;
import io.headwater.lineage.walk.Walk;
import io.javalin.http.BadRequestResponse;
import io.javalin.http.NotFoundResponse;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.apache.commons.text.similarity.LevenshteinDistance;
import org.jspecify.annotations.Nullable;

/** The routes that only read: each turns a request and the present view into a reply. */
final class Questions {
    private static final int NODES = 500;
    private static final int LONGEST_QUERY = 1_000;

    private Questions() {}

    static Reply search(View view, Query query) {
        String text = Objects.requireNonNullElse(query.text("q"), "").strip();
        if (text.length() > LONGEST_QUERY) {
            throw new BadRequestResponse("The parameter q must have at most " + LONGEST_QUERY + " characters.");
        }
        String kind = query.text("kind") == null ? null : query.choice("kind", "table", "topic", "dataset", "service");
        return Reply.json(Search.run(asOf(view, query), text, kind, query.number("limit", 1, 10_000, 20)));
    }

    static Reply details(View present, Query query) {
        return Reply.json(Details.of(asOf(present, query), node(present, query)));
    }

    static Reply lineage(View present, Query query) {
        Node start = node(present, query);
        Bounds bounds = new Bounds(
                switch (query.choice("direction", "both", "upstream", "downstream")) {
                    case "upstream" -> List.of(Direction.UPSTREAM);
                    case "downstream" -> List.of(Direction.DOWNSTREAM);
                    default -> List.of(Direction.UPSTREAM, Direction.DOWNSTREAM);
                },
                query.number("depth", 0, Integer.MAX_VALUE, Integer.MAX_VALUE),
                query.limit(NODES),
                query.number("fanout", 1, Integer.MAX_VALUE, Integer.MAX_VALUE));
        Place column = column(asOf(present, query), start, query);
        String viaId = query.text("via");
        Dataset via = viaId != null && node(present, viaId) instanceof Dataset dataset ? dataset : null;
        boolean filters = query.flag("filters");
        return graph(
                present,
                query,
                view -> column == null
                        ? Walk.from(view, start, via, bounds)
                        : ColumnWalk.from(view, column, bounds, filters));
    }

    static Reply whole(View present, Query query) {
        String pipeline = query.text("pipeline");
        if (pipeline != null && !present.pipelines().contains(pipeline)) {
            throw new NotFoundResponse("There is no pipeline " + pipeline + ". /api/v1/overview lists them.");
        }
        int limit = query.limit(NODES);
        return graph(present, query, view -> Subgraph.whole(view, pipeline, limit));
    }

    static Reply impact(View present, Query query) {
        View view = asOf(present, query);
        Node node = node(present, query);
        Place column = column(view, node, query);
        String type = query.text("type");
        boolean drop = query.flag("drop");
        if (type != null && (drop || column == null)) {
            throw new BadRequestResponse("The parameter type needs a column, and does not go with drop.");
        }
        Proposal proposal = type != null ? new Proposal.Retype(type) : drop ? new Proposal.Drop() : null;
        List<Affected> affected =
                column == null ? Impact.ofNode(view, node, drop) : Impact.ofColumn(view, column, proposal);
        return impact(ImpactReport.of(view, affected, proposal != null), query);
    }

    static Reply hostImpact(View view, Query query) {
        String host = query.context().pathParam("name");
        List<Node> nodes = Landscape.nodesOn(view, host);
        if (nodes.isEmpty()) {
            throw new NotFoundResponse("Nothing is known on host " + host + ". /api/v1/landscape lists the hosts.");
        }
        return impact(ImpactReport.of(view, Impact.ofAll(view, nodes), false), query);
    }

    static Reply changes(View view, Query query) {
        History.Span span = new History.Span(
                Objects.requireNonNullElse(query.time("from"), Long.MIN_VALUE),
                Objects.requireNonNullElse(query.time("to"), Long.MAX_VALUE));
        if (span.from() > span.to()) {
            throw new BadRequestResponse("The parameter from must not be later than to.");
        }
        String id = query.text("node");
        return Reply.json(History.changes(view, span, id == null ? null : node(view, id), query.limit(NODES)));
    }

    static Node node(View view, Query query) {
        return node(view, query.context().pathParam("id"));
    }

    private static Node node(View view, String id) {
        Node node = view.node(id);
        if (node == null) {
            throw new NotFoundResponse("There is no node with the id " + id + ". /api/v1/search finds ids by name.");
        }
        return node;
    }

    private static View asOf(View present, Query query) {
        Long at = query.time("at");
        return at == null ? present : present.asOf(at);
    }

    private static @Nullable Place column(View view, Node node, Query query) {
        String given = query.text("column");
        if (given == null) {
            return null;
        }
        if (!(node instanceof Dataset dataset)) {
            throw new BadRequestResponse(node.name() + " is a service, and has no columns. Ask one of its datasets.");
        }
        String column = new Columns(view).find(dataset, given);
        if (column == null) {
            String nearest = view.facts(dataset).columns().stream()
                    .map(Column::name)
                    .sorted(Comparator.comparing(
                            name -> Math.floorMod(new LevenshteinDistance(8).apply(name, given), 10)))
                    .limit(5)
                    .collect(Collectors.joining(", "));
            throw new NotFoundResponse(node.name() + " has no column " + given + ". The nearest are " + nearest + ".");
        }
        return new Place(dataset, column);
    }

    private static Reply graph(View present, Query query, Function<View, Subgraph> walk) {
        String format = query.choice("format", "json", "openlineage", "mermaid", "dot", "csv");
        View view = asOf(present, query);
        Long since = query.time("since");
        View earlier = since == null ? null : present.asOf(since);
        Subgraph graph = walk.apply(view);
        if (query.flag("columns")) {
            graph.addAllHops(view);
        }
        if (earlier != null) {
            graph.addAll(walk.apply(earlier));
        }
        if (query.flag("internal")) {
            graph.addInternalTopics(view);
        }
        // Only JSON has a place to say so.
        query.context().header("Headwater-Truncated", String.valueOf(graph.truncated()));
        return switch (format) {
            case "openlineage" -> Reply.text("application/x-ndjson", OpenLineage.of(view, graph));
            case "mermaid" -> Reply.text("text/vnd.mermaid", Diagrams.mermaid(view, graph));
            case "dot" -> Reply.text("text/vnd.graphviz", Diagrams.dot(view, graph));
            case "csv" -> Reply.text("text/csv", Csv.of(view, graph));
            default -> Reply.json(GraphReport.of(view, earlier, graph));
        };
    }

    private static Reply impact(ObjectNode report, Query query) {
        return query.choice("format", "json", "csv").equals("csv")
                ? Reply.text("text/csv", Csv.ofImpact(report))
                : Reply.json(report);
    }
}
