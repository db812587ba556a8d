package io.headwater.loaders;

import java.util.Arrays;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Where the reading of a topic begins.
 *
 * @param gap why the records from there on are not enough for the table; only a snapshot among them closes the gap
 * @param foreignRecordsSuffice whether the gap matters only if a Headwater producer wrote the records. Another writer
 *     takes no snapshots, so what its topic holds is all there is
 */
record Start(String topicId, long[] offsets, @Nullable String gap, boolean foreignRecordsSuffice) {
    static final String CURE =
            " Take a new snapshot with `headwater snapshot FILE PRODUCER`; the loader goes on from there.";

    /** From the table's row in the ledger, if it has one, and the offsets that the topic holds. */
    static Start of(String topic, String topicId, Ledger.@Nullable Entry entry, long[] beginnings, long[] ends) {
        String refusal = "Cannot load " + topic + ": ";
        if (entry == null) {
            boolean whole = Arrays.stream(beginnings).allMatch(offset -> offset == 0);
            return new Start(topicId, beginnings, whole ? null : refusal + "its first records have expired.", true);
        }
        if (!entry.state().topicId().equals(topicId)) {
            return new Start(topicId, beginnings, refusal + "it was deleted and created again.", false);
        }
        long[] stored = Arrays.copyOf(entry.offsets(), beginnings.length);
        if (IntStream.range(0, stored.length).anyMatch(p -> stored[p] < beginnings[p] || stored[p] > ends[p])) {
            long[] kept = IntStream.range(0, stored.length)
                    .mapToLong(p -> Math.min(Math.max(stored[p], beginnings[p]), ends[p]))
                    .toArray();
            return new Start(
                    topicId,
                    kept,
                    refusal + "records that " + entry.state().table().name() + " needs are gone. It is at the offsets "
                            + Arrays.toString(stored) + ", and the topic holds " + Arrays.toString(beginnings) + " to "
                            + Arrays.toString(ends) + ".",
                    false);
        }
        return new Start(topicId, stored, null, false);
    }

    /** For a history, which begins wherever its topic does. */
    Start wherever() {
        return foreignRecordsSuffice ? new Start(topicId, offsets, null, true) : this;
    }

    /** The same place, from which the records up to the next snapshot are passed over for this reason, if there is one. */
    Start pastMisfit(@Nullable String reason) {
        return reason == null ? this : new Start(topicId, offsets, reason, false);
    }
}
