package io.headwater.producers;

import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * Where in the source's history a change belongs.
 *
 * @param position of its transaction's commit in the log, or of the log when it was read
 * @param rowId the source's own address of the row
 */
public record Moment(
        long position,
        @Nullable String transaction,
        @Nullable Instant commitTime,
        @Nullable String rowId) {
    /** For a source that gives its rows no address. */
    public Moment(long position, @Nullable String transaction, @Nullable Instant commitTime) {
        this(position, transaction, commitTime, null);
    }
    /** For what was read rather than logged. */
    public static Moment at(long position) {
        return new Moment(position, null, null);
    }
}
