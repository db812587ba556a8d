package io.headwater.app.ask;

import com.fasterxml.jackson.databind.JsonNode;
import io.headwater.app.ask.ServerOptions.BadQuestionException;
import io.headwater.lineage.export.Csv;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** {@code headwater impact}. */
@Command(
        name = "impact",
        description = "Show all that a column, table, topic, service or host feeds. With --drop or --type, say what"
                + " would break, and exit with 1 if anything would.")
public final class ImpactCommand implements Callable<Integer> {
    @Mixin
    private ServerOptions server = new ServerOptions();

    @Mixin
    private Subject subject = new Subject();

    @Option(names = "--drop", description = "Judge dropping the column, or without one, all of NAME.")
    private boolean drop;

    @Option(names = "--type", paramLabel = "TYPE", description = "Judge changing the column to this SQL type.")
    private @Nullable String type;

    @Option(names = "--strict", description = "Also exit with 1 if the effect on anything cannot be known.")
    private boolean strict;

    @Option(names = "--csv", description = "Print CSV.")
    private boolean csv;

    @Override
    public Integer call() {
        return server.run(this::ask);
    }

    private int ask() {
        // In a script, an empty value is a variable that was not set; the gate must not pass on it.
        if ((type != null && (drop || subject.column == null || type.isBlank()))
                || (subject.column != null && subject.column.isBlank())) {
            throw new BadQuestionException(
                    "Give a column with --column, and then either --drop or --type with a type.");
        }
        Map<String, @Nullable Object> parameters = subject.parameters();
        parameters.put("drop", drop);
        parameters.put("type", type);
        Optional<JsonNode> node = subject.find(server);
        String path = node.map(found -> "/nodes/" + found.path("id").asText() + "/impact")
                .orElseGet(this::hostPath);
        JsonNode impact = server.get(path, parameters).json();
        if (server.json) {
            server.out().println(impact);
        } else if (csv) {
            server.out().print(Csv.ofImpact(impact));
        } else {
            print(node.map(Subject::describe).orElse("host " + subject.name), impact);
        }
        String verdict = impact.path("verdict").asText();
        return verdict.equals("breaks") || (strict && verdict.equals("unknown")) ? ExitCode.SOFTWARE : ExitCode.OK;
    }

    private String hostPath() {
        String path = "/hosts/" + ServerOptions.encode(subject.name) + "/impact";
        if (server.tryGet(path, Map.of()).status() != 200) {
            throw subject.notFound();
        }
        if (drop || subject.column != null) {
            throw new BadQuestionException(subject.name + " is a host, so --column and --drop do not apply.");
        }
        return path;
    }

    private void print(String what, JsonNode impact) {
        String whole = (subject.column == null ? "" : "column " + subject.column + " of ") + what;
        String heading =
                drop ? "Dropping " + whole : type != null ? "Changing " + whole + " to " + type : "The " + whole;
        JsonNode affected = impact.path("affected");
        server.out()
                .println(Table.printable(heading, false)
                        + (affected.isEmpty() ? " affects nothing that is known." : " affects:"));
        if (affected.isEmpty()) {
            return;
        }
        Table table = new Table("VERDICT", "KIND", "NAME", "COLUMN", "CERTAINTY", "DISTANCE", "OWNERS", "WHY");
        for (JsonNode row : affected) {
            table.add(
                    row.path("verdict").asText(),
                    row.path("kind").asText(),
                    row.path("name").asText(),
                    row.path("column").asText(),
                    row.path("certainty").asText(),
                    row.path("distance").asText(),
                    StatusCommand.joined(row.path("owners")),
                    row.path("reason").asText());
        }
        server.out().println();
        table.print(server.out());
        if (impact.has("verdict")) {
            Map<String, Long> services = affected.valueStream()
                    .filter(row -> row.path("kind").asText().equals("service"))
                    .collect(Collectors.groupingBy(row -> row.path("verdict").asText(), Collectors.counting()));
            server.out().println();
            server.out()
                    .println("Services: " + services.getOrDefault("breaks", 0L) + " would break, "
                            + services.getOrDefault("adapts", 0L) + " would adapt, "
                            + services.getOrDefault("unknown", 0L) + " may be affected.");
        }
    }
}
