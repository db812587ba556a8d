package io.headwater.rules.steps;

import java.util.List;

/** What a check asks of a row: an expression, or a group. */
public sealed interface Condition {
    /** One expression, with the name that reasons give it. */
    record That(String name, Sql sql) implements Condition {}

    /** Conditions of which all must pass, or one is enough. */
    record Group(String name, boolean all, List<Condition> members) implements Condition {}

    String name();
}
