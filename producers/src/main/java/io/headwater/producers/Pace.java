package io.headwater.producers;

import io.headwater.runtime.PassingFault;
import io.headwater.runtime.ServiceContext;
import java.util.concurrent.locks.LockSupport;

/** Holds snapshots to a number of rows a second. Time that was not used is not saved up beyond one chunk. */
public final class Pace {
    private static final long SECOND = 1_000_000_000L;
    private static final int CHUNKS_A_SECOND = 4;

    private final long rate;
    private long next = System.nanoTime();

    /** Takes 0 for no limit. */
    public Pace(long rowsPerSecond) {
        this.rate = rowsPerSecond;
    }

    /** Whether the next chunk may be read. */
    public boolean ready() {
        return System.nanoTime() - next >= 0;
    }

    /** How many of the wanted rows one chunk may have. */
    public long cap(long rows) {
        return rate == 0 ? rows : Math.min(rows, Math.max(1, rate / CHUNKS_A_SECOND));
    }

    /** For a reading that has no chunks: notes one row, and waits until the next is due. */
    public void awaitRow(ServiceContext context) {
        spent(1);
        if (rate > 0 && !ready()) {
            LockSupport.parkNanos(next - System.nanoTime());
        }
        if (context.stopping()) {
            throw new PassingFault("The producer is stopping.");
        }
    }

    /** Notes that so many rows have been read. */
    public void spent(long rows) {
        if (rate > 0) {
            long earliest = System.nanoTime() - SECOND / CHUNKS_A_SECOND;
            next = (next - earliest > 0 ? next : earliest) + rows * SECOND / rate;
        }
    }
}
