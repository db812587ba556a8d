package io.headwater.app.server;

import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;

/**
 * The right that each route needs. It goes by the path that a route was registered under, never by a request's own
 * spelling of it. A route that is not listed needs {@link Right#ADMIN}.
 */
final class Rights {
    private static final Pattern PARAMETER = Pattern.compile("\\{[^}]*}|<[^>]*>");
    private static final Pattern OPEN = Pattern.compile("GET /health|(GET|POST|DELETE) " + Login.PATH);
    private static final List<Rule> RULES = List.of(
            new Rule(Right.DATA, "GET /api/v1/nodes/_/trace"),
            new Rule(Right.DATA, "GET /api/v1/rules|POST /api/v1/rules/try"),
            new Rule(Right.DATA, "GET /services/v2/stream(/.*)?"),
            new Rule(Right.EMIT, "POST /api/v1/lineage(/batch)?"),
            new Rule(Right.EMIT, "POST /registry/subjects/_/versions"),
            new Rule(Right.LINEAGE, "GET /api/v1/(overview|search|graph|services|landscape|changes|alerts)"),
            new Rule(Right.LINEAGE, "GET /api/v1/nodes/_(/lineage|/impact|/schemas|/series)?"),
            new Rule(Right.LINEAGE, "GET /api/v1/hosts/_/impact|GET /api/v1/openapi\\.json|GET /metrics"),
            new Rule(Right.LINEAGE, "GET /registry(/.*)?|POST /registry/(subjects/_|compatibility/.*)"));

    private record Rule(Right right, Pattern routes) {
        Rule(Right right, String routes) {
            this(right, Pattern.compile(routes));
        }
    }

    private Rights() {}

    /** Empty for a route that anyone may call. */
    static Optional<Right> needed(String method, String registeredPath) {
        String route = method + " " + PARAMETER.matcher(registeredPath).replaceAll("_");
        if (OPEN.matcher(route).matches()) {
            return Optional.empty();
        }
        return Optional.of(RULES.stream()
                .filter(rule -> rule.routes.matcher(route).matches())
                .map(Rule::right)
                .findFirst()
                .orElse(Right.ADMIN));
    }
}
