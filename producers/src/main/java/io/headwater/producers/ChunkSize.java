package io.headwater.producers;

import java.time.Duration;

/** How many rows the next chunk of one table's snapshot has. It aims at half a second, since the log waits meanwhile. */
public final class ChunkSize {
    private static final long AIM = Duration.ofMillis(500).toNanos();
    private static final long FEWEST_ROWS = 100;
    private static final long MOST_GROWTH = 10;

    private long rows = 4_000;
    private boolean measured;

    /** Whether it has learnt from a chunk. */
    public boolean isMeasured() {
        return measured;
    }

    public long rows() {
        return rows;
    }

    /** Learns from a full chunk. */
    public void took(long chunkRows, long nanos) {
        measured = true;
        double fitting = (double) chunkRows * AIM / Math.max(1, nanos);
        rows = Math.max(FEWEST_ROWS, Math.min(chunkRows * MOST_GROWTH, (long) fitting));
    }
}
