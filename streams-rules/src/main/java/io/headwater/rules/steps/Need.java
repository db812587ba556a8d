package io.headwater.rules.steps;

/**
 * A rule names a column, and cannot run without it.
 *
 * @param decides whether its value decides where whole rows go
 */
public record Need(Source source, String rule, boolean decides) {}
