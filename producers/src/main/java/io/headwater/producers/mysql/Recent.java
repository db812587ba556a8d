package io.headwater.producers.mysql;

import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.Map;

/**
 * The keys of a table's rows that the log has sent so lately that a view may show them as they were before. A snapshot
 * leaves those rows out: the log has sent them whole.
 */
final class Recent {
    private static final int MOST_KEYS = 100_000;

    private final long doubt;
    private final Map<ByteBuffer, Long> sentAt = new LinkedHashMap<>();
    private long since = System.nanoTime();
    private boolean viewed;
    private boolean overflowed;

    /** Takes how long a logged change may stay out of new views. */
    Recent(Duration doubt) {
        this.doubt = doubt.toNanos();
    }

    /** Whether it has been watching for long enough. */
    boolean isReady() {
        return System.nanoTime() - since >= doubt;
    }

    boolean isWatching() {
        return viewed || doubt > 0;
    }

    void add(byte[] key) {
        ByteBuffer wrapped = ByteBuffer.wrap(key);
        sentAt.remove(wrapped);
        sentAt.put(wrapped, System.nanoTime());
        if (!viewed) {
            expire();
        }
        if (sentAt.size() > MOST_KEYS) {
            sentAt.clear();
            since = System.nanoTime();
            overflowed = true;
        }
    }

    /** Called just before a view is opened. */
    void openView() {
        expire();
        viewed = true;
        overflowed = false;
    }

    void closeView() {
        viewed = false;
    }

    /** Whether it has all keys that the open view needs. */
    boolean isComplete() {
        return !overflowed;
    }

    boolean isEmpty() {
        return sentAt.isEmpty();
    }

    boolean has(byte[] key) {
        return sentAt.containsKey(ByteBuffer.wrap(key));
    }

    private void expire() {
        long now = System.nanoTime();
        Iterator<Long> times = sentAt.values().iterator();
        while (times.hasNext() && now - times.next() >= doubt) {
            times.remove();
        }
    }
}
