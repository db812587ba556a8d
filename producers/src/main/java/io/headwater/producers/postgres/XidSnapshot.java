package io.headwater.producers.postgres;

import java.util.Arrays;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * Which transactions a query sees, as {@code pg_current_snapshot()} gives it.
 *
 * @param oldest every transaction before this one has ended
 * @param next no transaction from this one on has ended
 */
record XidSnapshot(long oldest, long next, Set<Long> running) {
    static XidSnapshot parse(String text) {
        String[] parts = text.split(":", -1);
        Set<Long> running = Arrays.stream(parts[2].split(",", -1))
                .filter(xid -> !xid.isEmpty())
                .map(Long::valueOf)
                .collect(Collectors.toSet());
        return new XidSnapshot(Long.parseLong(parts[0]), Long.parseLong(parts[1]), running);
    }

    /** Whether it sees a committed transaction. The log gives only the low 32 bits of its id. */
    boolean sees(int xid) {
        long whole = next + (xid - (int) next);
        return whole < next && !running.contains(whole);
    }
}
