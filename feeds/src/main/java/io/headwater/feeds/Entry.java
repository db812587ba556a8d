package io.headwater.feeds;

import io.headwater.schematypes.ChangeType;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * One Kafka record, ready for any client.
 *
 * @param next where a reader goes on after it, past the markers of Kafka's transactions
 * @param shared whether its topic holds several tables
 * @param time its {@code op_ts}
 * @param body its JSON without {@code pos}; empty for a mark that has no record of its own
 * @param value as Kafka holds it
 * @param fault why it cannot be read; its type, table and body then mean nothing
 */
record Entry(
        long offset,
        long next,
        ChangeType type,
        boolean shared,
        Table table,
        Stamp stamp,
        Instant time,
        byte[] body,
        byte[] value,
        @Nullable String fault) {
    private static final int OVERHEAD = 240;

    /** About the bytes of heap that it holds. */
    long weight() {
        return (long) OVERHEAD + body.length + value.length;
    }
}
