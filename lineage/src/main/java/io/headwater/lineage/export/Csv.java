package io.headwater.lineage.export;

import com.fasterxml.jackson.databind.JsonNode;
import io.headwater.lineage.event.Link;
import io.headwater.lineage.graph.Dataset;
import io.headwater.lineage.graph.View;
import io.headwater.lineage.report.Json;
import io.headwater.lineage.walk.Hop;
import io.headwater.lineage.walk.Subgraph;
import java.util.List;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.commons.text.StringEscapeUtils;

/** Edges and impact as RFC 4180 CSV. */
public final class Csv {
    private static final List<String> IMPACT =
            List.of("kind", "namespace", "name", "column", "certainty", "distance", "owners", "verdict", "reason");

    private final StringBuilder text = new StringBuilder();

    private Csv() {}

    /** A row for each column edge if columns were followed, and else for each edge. */
    public static String of(View view, Subgraph graph) {
        Csv csv = new Csv();
        if (graph.hops() == null) {
            csv.row("from_kind", "from_namespace", "from_name", "to_kind", "to_namespace", "to_name");
            graph.edges()
                    .forEach(edge -> csv.row(
                            view.kind(edge.from()),
                            edge.from().namespace(),
                            edge.from().name(),
                            view.kind(edge.to()),
                            edge.to().namespace(),
                            edge.to().name()));
            return csv.text.toString();
        }
        csv.row(
                "from_namespace",
                "from_name",
                "from_column",
                "service",
                "to_namespace",
                "to_name",
                "to_column",
                "certainty",
                "expression");
        for (Hop hop : graph.hops()) {
            Dataset from = Objects.requireNonNull(hop.from());
            Dataset to = Objects.requireNonNull(hop.to());
            Link link = hop.link();
            csv.row(
                    from.namespace(),
                    from.name(),
                    link.fromColumn(),
                    hop.service().name(),
                    to.namespace(),
                    to.name(),
                    link.toColumn(),
                    Json.label(link.certainty()),
                    Objects.requireNonNullElse(link.expression(), ""));
        }
        return csv.text.toString();
    }

    public static String ofImpact(JsonNode report) {
        Csv csv = new Csv();
        csv.row(IMPACT.toArray(String[]::new));
        for (JsonNode affected : report.path("affected")) {
            csv.row(IMPACT.stream()
                    .map(affected::path)
                    .map(value -> value.isArray()
                            ? value.valueStream().map(JsonNode::asText).collect(Collectors.joining("; "))
                            : value.asText())
                    .toArray(String[]::new));
        }
        return csv.text.toString();
    }

    private void row(String... cells) {
        text.append(Stream.of(cells).map(Csv::cell).collect(Collectors.joining(",", "", "\r\n")));
    }

    /** A spreadsheet runs a cell that starts like a formula, unless an apostrophe comes first. */
    private static String cell(String value) {
        boolean formula = !value.isEmpty() && "=+-@\t\r".indexOf(value.charAt(0)) >= 0;
        return StringEscapeUtils.escapeCsv(formula ? "'" + value : value);
    }
}
