package io.headwater.lineage.event;

import static java.util.Comparator.naturalOrder;
import static java.util.Comparator.nullsFirst;

import java.util.Comparator;
import org.jspecify.annotations.Nullable;

/**
 * Who made a statement, and when.
 *
 * @param time microseconds since the epoch
 * @param run the run or instance; empty if there is none
 */
public record Occasion(
        long time,
        String run,
        Phase phase,
        @Nullable String host,
        @Nullable String version,
        @Nullable String error) {

    static final Comparator<Occasion> ORDER = Comparator.comparingLong(Occasion::time)
            .thenComparing(Occasion::run)
            .thenComparing(Occasion::phase)
            .thenComparing(Occasion::host, nullsFirst(naturalOrder()))
            .thenComparing(Occasion::version, nullsFirst(naturalOrder()))
            .thenComparing(Occasion::error, nullsFirst(naturalOrder()));

    /** Where the run stands. */
    public enum Phase {
        UNSAID,
        ACTIVE,
        /** Its heartbeats ceased. It may come back. */
        LOST,
        COMPLETED,
        ABORTED,
        FAILED;

        public boolean isFinal() {
            return compareTo(COMPLETED) >= 0;
        }
    }

    public static Occasion of(long time, String run, Phase phase) {
        return new Occasion(time, run, phase, null, null, null);
    }
}
