package io.headwater.runtime;

import java.time.Duration;

/** Says when something that recurs is due, in a loop that has other work. It is due at first. For one thread. */
public final class Every {
    private final long interval;
    private long next = System.nanoTime();

    public Every(Duration interval) {
        this.interval = interval.toNanos();
    }

    /** Whether it is due; if so, the next interval begins. */
    public boolean due() {
        if (System.nanoTime() - next < 0) {
            return false;
        }
        restart();
        return true;
    }

    /** Begins an interval now. */
    public Every restart() {
        next = System.nanoTime() + interval;
        return this;
    }
}
