package io.headwater.rules.steps;

import io.headwater.rules.sql.Term;
import org.jspecify.annotations.Nullable;

/** {@code filter}: keeps the rows for which a condition is true, as WHERE does. */
public record Filter(Sql condition) implements Rule {
    @Override
    public String title() {
        return "filter " + condition;
    }

    @Override
    public void plan(Draft draft) {
        Term term = draft.deciding().condition(condition);
        String title = title();
        draft.each(row -> {
            if (!keeps(term.evaluate(row.frame))) {
                row.leaveOut(title);
            }
        });
    }

    /** A row with an unavailable value is kept: a later change deletes it. */
    static boolean keeps(@Nullable Object truth) {
        return truth != null && !Boolean.FALSE.equals(truth);
    }
}
