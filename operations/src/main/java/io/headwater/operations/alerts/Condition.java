package io.headwater.operations.alerts;

import io.headwater.lineage.graph.Health;
import io.headwater.lineage.graph.Health.State;
import io.headwater.operations.Units;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** What an alert watches for. */
public sealed interface Condition {
    /** Whether a condition holds for one service, and the words for that, which follow the service's name. */
    record Reading(boolean holds, String message) {}

    /** A condition that lasts, and ends. */
    sealed interface Lasting extends Condition {
        /**
         * Null where the service's figures do not tell.
         *
         * @param quality of the rows that it judged last
         */
        @Nullable
        Reading read(Health health, @Nullable Double quality);
    }

    record SchemaChange() implements Condition {}

    /** No instance runs, whether it crashed or was stopped. A paused one counts as running. */
    record Down() implements Lasting {
        @Override
        public Reading read(Health health, @Nullable Double quality) {
            boolean down = health.instances().isEmpty()
                    ? health.state() == State.DOWN
                    : health.instances().stream().noneMatch(Health.Instance::live);
            String how = health.state() == State.DOWN ? "its heartbeats have ceased" : "it has stopped";
            return new Reading(down, down ? "is down: " + how + "." : "is up.");
        }
    }

    record Failed() implements Lasting {
        @Override
        public @Nullable Reading read(Health health, @Nullable Double quality) {
            Health.Failure error = health.lastError();
            return switch (health.state()) {
                case FAILED -> new Reading(true, error == null ? "has failed." : "has failed: " + error.message());
                case STARTING, DOWN, STOPPED, UNKNOWN -> null;
                case PAUSED -> new Reading(false, "is paused.");
                case RUNNING, SNAPSHOTTING, STANDBY, COMPLETED -> new Reading(false, "works again.");
            };
        }
    }

    record LagOver(long millis) implements Lasting {
        @Override
        public @Nullable Reading read(Health health, @Nullable Double quality) {
            Long lag = health.figures().lagMillis();
            return lag == null ? null : new Reading(lag > millis, behind(health, Units.time(lag / 1000)));
        }
    }

    record RowsOver(long rows) implements Lasting {
        @Override
        public @Nullable Reading read(Health health, @Nullable Double quality) {
            Long lag = health.figures().lagRecords();
            return lag == null ? null : new Reading(lag > rows, behind(health, Units.rows(lag)));
        }
    }

    record LogOver(long bytes) implements Lasting {
        @Override
        public @Nullable Reading read(Health health, @Nullable Double quality) {
            Long kept = health.retainedLogBytes();
            return kept == null
                    ? null
                    : new Reading(kept > bytes, "has a source that keeps " + Units.bytes(kept) + " of log.");
        }
    }

    record QualityUnder(double least) implements Lasting {
        @Override
        public @Nullable Reading read(Health health, @Nullable Double quality) {
            return quality == null
                    ? null
                    : new Reading(
                            quality < least,
                            String.format(Locale.ROOT, "finds a quality of %.2f in its newest rows.", quality));
        }
    }

    private static String behind(Health health, String amount) {
        return (health.state() == State.PAUSED ? "is paused, and " : "is ") + amount + " behind.";
    }
}
