package io.headwater.app.ask;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.StringJoiner;
import java.util.concurrent.Callable;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code headwater trace}. */
@Command(
        name = "trace",
        description = "Show one row's way from its source through each rule to its targets, or what held it back.")
public final class TraceCommand implements Callable<Integer> {
    private static final String DETAIL = "       ";

    @Mixin
    private ServerOptions server = new ServerOptions();

    @Mixin
    private Named named = new Named();

    @Parameters(
            index = "1..*",
            arity = "1..*",
            paramLabel = "KEY",
            description = "The row's key: 42. With several columns: 42,a or 42 a or shop=a,id=42 or '[42,\"a\"]'.")
    private List<String> key = List.of();

    @Option(names = "--limit", paramLabel = "N", description = "Show at most this many changes. Default: 10.")
    private @Nullable Integer limit;

    @Override
    public Integer call() {
        return server.run(this::ask);
    }

    private int ask() {
        JsonNode node = named.find(server, null).orElseThrow(named::notFound);
        Map<String, @Nullable Object> parameters = new HashMap<>();
        parameters.put("key", String.join(",", key));
        parameters.put("limit", limit);
        JsonNode trace = server.get("/nodes/" + node.path("id").asText() + "/trace", parameters)
                .json();
        if (server.json) {
            server.out().println(trace);
            return ExitCode.OK;
        }
        print("Row " + trace.path("key").asText() + " of the " + Named.describe(node));
        print(trace.path("summary").asText());
        trace.path("changes").forEach(this::printChange);
        if (trace.path("truncated").asBoolean()) {
            print("");
            print("There may be older changes. --limit shows up to 100.");
        }
        return ExitCode.OK;
    }

    private void printChange(JsonNode change) {
        StringJoiner heading = new StringJoiner(", ").add(text(change, "type").toUpperCase(Locale.ROOT));
        add(heading, "system ", change, "system");
        add(heading, "transaction ", change, "transaction");
        add(heading, "row id ", change, "rowId");
        add(heading, "position ", change, "position");
        StringJoiner times = new StringJoiner(", ");
        add(times, "committed ", change, "commitTime");
        add(times, "read ", change, "readTime");
        print("");
        print(heading.toString());
        if (times.length() > 0) {
            print("  " + times);
        }
        int number = 0;
        for (JsonNode step : change.path("steps")) {
            printStep(++number, step);
        }
    }

    private void printStep(int number, JsonNode step) {
        StringJoiner line = new StringJoiner(", ");
        line.add(text(step, "outcome")
                + (step.has("to") ? " -> " + step.at("/to/name").asText() : ""));
        add(line, "partition ", step, "partition");
        add(line, "offset ", step, "offset");
        add(line, "at ", step, "time");
        if (step.has("tookMs")) {
            line.add("after " + text(step, "tookMs") + " ms");
        }
        String hosts = step.path("hosts").valueStream().map(JsonNode::asText).collect(Collectors.joining(" or "));
        print(String.format(
                Locale.ROOT,
                "  %2d.  %s%s: %s",
                number,
                step.at("/service/name").asText("Its writer"),
                hosts.isEmpty() ? "" : " on " + hosts,
                line));
        if (number == 1 && !step.path("row").isEmpty()) {
            print(DETAIL
                    + step.path("row")
                            .valueStream()
                            .map(TraceCommand::assignment)
                            .collect(Collectors.joining(", ")));
        }
        step.path("verdicts").forEach(verdict -> print(DETAIL + verdict(verdict)));
        step.path("edits").forEach(edit -> print(DETAIL + edit(edit)));
        if (step.has("reason")) {
            print(DETAIL + text(step, "reason"));
        }
    }

    private static String verdict(JsonNode verdict) {
        StringJoiner line = new StringJoiner(": ").add(text(verdict, "outcome") + "  " + text(verdict, "rule"));
        add(line, "", verdict, "reason");
        return line + (verdict.path("replaced").isEmpty() ? "" : "; replaced " + verdict.path("replaced"));
    }

    private static String edit(JsonNode edit) {
        JsonNode before = edit.path("before");
        JsonNode after = edit.path("after");
        if (after.isMissingNode()) {
            return "DROP  " + text(before, "column");
        }
        boolean renamed = before.has("column") && !text(before, "column").equals(text(after, "column"));
        if (renamed && !edit.has("expression")) {
            return "NAME  " + text(before, "column") + " is now " + text(after, "column");
        }
        return "SET   " + assignment(after)
                + (before.isMissingNode() ? "" : ", was " + (renamed ? assignment(before) : value(before)))
                + (edit.has("expression") ? ", by " + text(edit, "expression") : "");
    }

    private static String assignment(JsonNode cell) {
        return text(cell, "column") + "=" + value(cell);
    }

    /** Quotes show what could not be seen otherwise. */
    private static String value(JsonNode cell) {
        if (!cell.has("value")) {
            return cell.has("hidden") ? "(hidden)" : "NULL";
        }
        String value = text(cell, "value") + (cell.has("cut") ? "..." : "");
        return value.matches("(?!NULL$)[\\w.:@+-]+")
                ? value
                : JsonNodeFactory.instance.textNode(value).toString();
    }

    private static void add(StringJoiner line, String label, JsonNode json, String property) {
        if (json.has(property)) {
            line.add(label + text(json, property));
        }
    }

    private static String text(JsonNode json, String property) {
        return json.path(property).asText();
    }

    private void print(String line) {
        server.out().println(Table.printable(line, false));
    }
}
