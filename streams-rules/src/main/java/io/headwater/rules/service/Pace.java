package io.headwater.rules.service;

import java.time.Duration;
import org.apache.kafka.streams.processor.Cancellable;
import org.apache.kafka.streams.processor.PunctuationType;
import org.apache.kafka.streams.processor.api.ProcessingContext;
import org.jspecify.annotations.Nullable;

/**
 * Commits soon after a record, unless a backlog is being worked off: processing stands still during a commit, so then
 * {@code commit.interval.ms} decides. It keeps no timer while idle, since each tick would cause a commit.
 */
final class Pace {
    private static final Duration SOON = Duration.ofMillis(50);

    /** So many records between two ticks are taken for a backlog. */
    private static final int BACKLOG = 1000;

    /** So is a record this old. Where records or commits are slow, a commit for each few would never catch up. */
    private static final long BEHIND_MILLIS = 1000;

    private final ProcessingContext context;
    private @Nullable Cancellable timer;
    private int records;
    private boolean behind;

    Pace(ProcessingContext context) {
        this.context = context;
    }

    void processed(long recordTime) {
        records++;
        behind = context.currentSystemTimeMs() - recordTime > BEHIND_MILLIS;
        if (timer == null) {
            timer = context.schedule(SOON, PunctuationType.WALL_CLOCK_TIME, time -> tick());
        }
    }

    private void tick() {
        if (records < BACKLOG && !behind && timer != null) {
            context.commit();
            timer.cancel();
            timer = null;
        }
        records = 0;
        behind = false;
    }
}
