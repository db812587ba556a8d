package io.headwater.app.ask;

import com.fasterxml.jackson.databind.JsonNode;
import io.headwater.app.ask.ServerOptions.BadQuestionException;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** A node as the user names it. */
class Named {
    private static final int CANDIDATES = 1_000;
    private static final int LISTED = 10;

    @Parameters(
            index = "0",
            paramLabel = "NAME",
            description = "A table, topic or service: its name, the last part of its name, or its id.")
    String name = "";

    @Option(
            names = "--kind",
            paramLabel = "KIND",
            description = "Where names are alike: table, topic, dataset or service.")
    private @Nullable String kind;

    @Option(
            names = "--namespace",
            paramLabel = "NAMESPACE",
            description = "Where names are alike: such as postgres://db1:5432.")
    private @Nullable String namespace;

    private List<JsonNode> found = List.of();

    static String describe(JsonNode node) {
        return node.path("kind").asText() + " " + node.path("name").asText() + " in "
                + node.path("namespace").asText();
    }

    /** Empty if nothing has the name. If several have it, the user is asked to choose. */
    Optional<JsonNode> find(ServerOptions server, @Nullable String at) {
        Map<String, @Nullable Object> search = new HashMap<>(Map.of("q", name, "limit", CANDIDATES));
        search.put("kind", kind);
        search.put("at", at);
        found = server.get("/search", search)
                .json()
                .path("results")
                .valueStream()
                .filter(node ->
                        namespace == null || node.path("namespace").asText().equalsIgnoreCase(namespace))
                .toList();
        String lower = name.toLowerCase(Locale.ROOT);
        for (Predicate<String> fits : List.<Predicate<String>>of(
                name::equals,
                name::equalsIgnoreCase,
                whole -> whole.toLowerCase(Locale.ROOT).endsWith("." + lower))) {
            List<JsonNode> named = found.stream()
                    .filter(node -> node.path("matchedOn").asText().equals("name")
                            && fits.test(node.path("matched").asText()))
                    .toList();
            if (!named.isEmpty()) {
                return Optional.of(choose(named, server));
            }
        }
        if (!name.matches("\\w+")) {
            return Optional.empty();
        }
        ServerOptions.Answer byId = server.tryGet("/nodes/" + name, Map.of());
        return byId.status() == 200 ? Optional.of(byId.json()) : Optional.empty();
    }

    BadQuestionException notFound() {
        return new BadQuestionException(
                "Nothing is named " + name + "." + (found.isEmpty() ? "" : " These come closest:" + list(found)));
    }

    /** A table and the topic that carries it often have one name. A migration is about the table, which leads to both. */
    private JsonNode choose(List<JsonNode> named, ServerOptions server) {
        List<JsonNode> others = named.stream()
                .filter(node -> !node.path("kind").asText().equals("topic"))
                .toList();
        if (named.size() == 1) {
            return named.get(0);
        }
        if (others.size() == 1 && others.get(0).path("kind").asText().equals("table")) {
            server.err()
                    .println(Table.printable(
                            "Taking the " + describe(others.get(0)) + ". For the topic, add --kind topic.", false));
            return others.get(0);
        }
        throw new BadQuestionException("Several are named " + name
                + ". Choose one by its whole name, --kind, --namespace or its id:" + list(named));
    }

    private static String list(List<JsonNode> nodes) {
        return nodes.stream()
                .limit(LISTED)
                .map(node -> "\n  " + node.path("id").asText() + "  " + describe(node))
                .collect(Collectors.joining());
    }
}
