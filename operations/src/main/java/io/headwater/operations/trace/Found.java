package io.headwater.operations.trace;

import io.headwater.schematypes.Change;
import io.headwater.schematypes.Origin;
import java.time.Instant;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;

/**
 * A record that has the key, or a mark.
 *
 * @param key null for a mark
 * @param timestamp the record's own, which a rule service hands on to what it makes of it
 * @param judgedAt when a rule service wrote it
 * @param change null if it cannot be decoded
 */
record Found(
        TopicPartition partition,
        long offset,
        @Nullable String key,
        long timestamp,
        @Nullable Instant judgedAt,
        @Nullable Change change,
        boolean isTombstone) {

    /** Names the record. */
    record Place(TopicPartition partition, long offset) {}

    Place place() {
        return new Place(partition, offset);
    }

    Origin origin() {
        return change == null ? Origin.UNKNOWN : change.origin();
    }

    Instant writtenAt() {
        return judgedAt == null ? Instant.ofEpochMilli(timestamp) : judgedAt;
    }
}
