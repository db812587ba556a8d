package io.headwater.rules.steps;

import io.headwater.schematypes.HeadwaterException;

/** A rule does not fit a topic's columns. */
public final class RuleException extends HeadwaterException {
    private static final long serialVersionUID = 1L;

    private final String location;
    private final String detail;

    /** Takes a location such as {@code shop.yaml:12}. */
    RuleException(String location, String detail) {
        super(location + ": " + detail);
        this.location = location;
        this.detail = detail;
    }

    /** The same, saying which rule it is, and which topic. */
    RuleException in(Rule rule, String topic) {
        return new RuleException(location, "the rule \"" + rule.title() + "\" does not fit " + topic + ": " + detail);
    }
}
