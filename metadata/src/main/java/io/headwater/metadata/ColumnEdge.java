package io.headwater.metadata;

import org.jspecify.annotations.Nullable;

/**
 * Says that a column of a flow's input feeds its output.
 *
 * @param toColumn the output's column, or null where the input column decides about whole rows
 * @param expression how the value is computed or used; it is shown to users, so it must hold no secret
 * @param masking whether the original value cannot be had from the result, so that tags stop here
 */
public record ColumnEdge(
        Dataset from,
        String fromColumn,
        @Nullable String toColumn,
        Use use,
        @Nullable String expression,
        Certainty certainty,
        boolean masking) {

    /** What is done with the input column. The names are OpenLineage's transformation subtypes. */
    public enum Use {
        IDENTITY(true),
        TRANSFORMATION(true),
        AGGREGATION(true),
        FILTER(false),
        JOIN(false),
        GROUP_BY(false),
        CONDITIONAL(false);

        private final boolean direct;

        Use(boolean direct) {
            this.direct = direct;
        }

        /** Whether the value itself reaches the output, rather than only influencing it. */
        public boolean direct() {
            return direct;
        }
    }

    /** The value arrives unchanged. */
    public static ColumnEdge copied(Dataset from, String fromColumn, String toColumn) {
        return new ColumnEdge(from, fromColumn, toColumn, Use.IDENTITY, null, Certainty.DECLARED, false);
    }

    /** The value is an operand of {@code expression}. */
    public static ColumnEdge computed(Dataset from, String fromColumn, String toColumn, String expression) {
        return new ColumnEdge(from, fromColumn, toColumn, Use.TRANSFORMATION, expression, Certainty.DECLARED, false);
    }

    /** The value is hidden by {@code expression}. */
    public static ColumnEdge masked(Dataset from, String fromColumn, String toColumn, String expression) {
        return new ColumnEdge(from, fromColumn, toColumn, Use.TRANSFORMATION, expression, Certainty.DECLARED, true);
    }

    /** The value decides, through {@code condition}, which rows reach the output. */
    public static ColumnEdge filters(Dataset from, String fromColumn, String condition) {
        return new ColumnEdge(from, fromColumn, null, Use.FILTER, condition, Certainty.DECLARED, false);
    }
}
