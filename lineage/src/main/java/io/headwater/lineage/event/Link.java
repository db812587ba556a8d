package io.headwater.lineage.event;

import io.headwater.metadata.Certainty;
import org.jspecify.annotations.Nullable;

/**
 * A column edge, without its two datasets.
 *
 * @param masking the original value cannot be had from the result
 * @param indirect the input influences the result but gives it no value
 */
public record Link(
        String fromColumn,
        String toColumn,
        Certainty certainty,
        @Nullable String expression,
        boolean masking,
        boolean indirect) {

    /** Stands for a dataset's rows as a whole, or for columns that are not known. */
    public static final String ANY = "*";

    public static Link plain(String fromColumn, String toColumn, Certainty certainty) {
        return new Link(fromColumn, toColumn, certainty, null, false, false);
    }
}
