package io.headwater.producers;

import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * Where in the source's history a change belongs.
 *
 * @param position of its transaction's commit in the log, or of the log when it was read
 */
public record Moment(
        long position,
        @Nullable String transaction,
        @Nullable Instant commitTime) {
    /** For what was read rather than logged. */
    public static Moment at(long position) {
        return new Moment(position, null, null);
    }
}
