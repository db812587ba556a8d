package io.headwater.rules.steps;

import io.headwater.rules.sql.Expression;
import io.headwater.rules.sql.ExpressionException;
import io.headwater.rules.sql.Term;
import java.util.function.Function;

/**
 * An expression, and where it is written.
 *
 * @param text as typed. Lineage and verdicts show it, so no variable is filled in: it may hold a secret
 * @param location such as {@code shop.yaml:12}
 */
public record Sql(Expression expression, String text, String location) {
    private static final int QUOTED = 200;

    /** An expression that holds no secret. */
    public Sql(Expression expression, String location) {
        this(expression, expression.toString(), location);
    }

    /** The words for a mistake in this text. */
    public static String describe(ExpressionException mistake, String text) {
        return "at position " + mistake.position()
                + (text.length() > QUOTED ? "" : " of `" + text.strip().replaceAll("\\s", " ") + "`") + ": "
                + mistake.getMessage();
    }

    Term compile(Function<Expression, Term> how) {
        try {
            return how.apply(expression);
        } catch (ExpressionException e) {
            throw new RuleException(location, describe(e, toString()));
        }
    }

    @Override
    public String toString() {
        return text;
    }
}
