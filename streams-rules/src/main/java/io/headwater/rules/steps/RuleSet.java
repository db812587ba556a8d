package io.headwater.rules.steps;

import java.util.List;
import java.util.stream.Stream;

/**
 * What one rule service does.
 *
 * @param from the topic that it reads
 * @param to the topic for rows that pass, unless a route takes them
 */
public record RuleSet(String name, String from, String to, String quarantine, List<Rule> steps) {
    /** The topics for rows that pass: {@code to}, then the routes. */
    public List<String> destinations() {
        return Stream.concat(
                        Stream.of(to),
                        steps.stream()
                                .flatMap(step -> step instanceof Route route
                                        ? route.conditions().keySet().stream()
                                        : Stream.empty()))
                .toList();
    }

    /** The destinations, then the quarantine. */
    public List<String> outputs() {
        return Stream.concat(destinations().stream(), Stream.of(quarantine)).toList();
    }

    /** The topics that lookups read. */
    public List<String> lookups() {
        return steps.stream()
                .flatMap(step -> step instanceof Lookup lookup ? Stream.of(lookup.topic()) : Stream.empty())
                .distinct()
                .toList();
    }
}
