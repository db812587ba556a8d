package io.headwater.schematypes;

import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What rules decided about a row.
 *
 * @param quality from 0 to 100
 * @param verdicts in the order in which they were reached, over all rule services that the row passed
 */
public record Audit(int quality, List<Verdict> verdicts) {
    /** How a row fared with one rule. */
    public enum Outcome {
        PASS,
        WARN,
        FAIL
    }

    /**
     * One rule's decision.
     *
     * @param reason why the rule could not be evaluated, or other detail
     * @param replaced column name to the text of the value that a fix replaced
     */
    public record Verdict(
            String service,
            String rule,
            Outcome outcome,
            @Nullable String reason,
            Map<String, @Nullable String> replaced) {}
}
