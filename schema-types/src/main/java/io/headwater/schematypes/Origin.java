package io.headwater.schematypes;

import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * Where a change came from.
 *
 * @param system the name of the source's connection
 * @param rowId the source's own address of the row, where it has one
 * @param position unique among one producer's changes, and rising when compared as text
 * @param commitTime when the source committed; absent for a row that was read rather than logged
 * @param readTime when the producer read the change
 */
public record Origin(
        @Nullable String system,
        @Nullable String transaction,
        @Nullable String rowId,
        @Nullable String position,
        @Nullable Instant commitTime,
        @Nullable Instant readTime) {

    public static final Origin UNKNOWN = new Origin(null, null, null, null, null, null);
}
