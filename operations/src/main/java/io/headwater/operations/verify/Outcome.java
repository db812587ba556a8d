package io.headwater.operations.verify;

import io.headwater.runtime.RowKeys;
import java.util.List;
import java.util.Optional;

/** What came of comparing one table with one of its copies. */
public sealed interface Outcome {
    /**
     * The copy is right.
     *
     * @param moving those of the rows that kept changing on both sides, and were not compared
     * @param unrepeatable the columns that were left out, since rules fill them from the clock, an origin or a lookup
     */
    record Equal(long rows, long moving, List<String> unrepeatable) implements Outcome {}

    /**
     * Rows differ.
     *
     * @param complete whether {@code count} is all of them
     * @param examples some of them
     * @param caveat why they may only be changes that wait; empty if the pipeline has caught up
     * @param keys all that differ, if they can be sent again by themselves
     */
    record Different(
            long sourceRows,
            long targetRows,
            long count,
            boolean complete,
            List<Difference> examples,
            String caveat,
            Optional<RowKeys> keys)
            implements Outcome {}

    /** There is no telling. */
    record NotCompared(String reason) implements Outcome {}

    /**
     * One row that differs.
     *
     * @param how such as "is missing", with no value in it
     */
    record Difference(String key, String how) {}
}
