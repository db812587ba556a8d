package io.headwater.loaders;

import io.headwater.schematypes.Change;
import io.headwater.schematypes.ChangeType;
import io.headwater.schematypes.Special;
import io.headwater.schematypes.TableSchema;
import io.headwater.wire.Keys;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Changes of one schema: for a mirror the last one of each key, and otherwise all, in their order. */
final class Batch implements Task {
    /** Larger batches save few commits, and outlive so many garbage collections that copying them costs more. */
    static final long WEIGHT = 4 << 20;

    /** Finding rows is the database's slowest work, and gets cheaper for each as more of them share an index page. */
    private static final long WEIGHT_WITH_SEARCHES =
            Math.max(WEIGHT, Math.min(Runtime.getRuntime().maxMemory() / 32, 4 * WEIGHT));

    /** What a decoded value weighs in the heap, over its bytes in the record. */
    private static final int BYTES_PER_VALUE = 32;

    private final TableSchema schema;
    private final @Nullable Keys keys;
    private final Map<Object, Outcome> outcomes = new LinkedHashMap<>();
    private long[] offsets;
    private long records;
    private long weight;
    private boolean searches;

    /** A key's last change, and the type of its first, which says whether the target may have the key. */
    record Outcome(ChangeType first, Change last) {
        static Outcome of(Change change) {
            return new Outcome(change.type(), change);
        }
    }

    Batch(TableSchema schema, long[] offsets, boolean collapsed) {
        this.schema = schema;
        this.keys = collapsed ? new Keys(schema) : null;
        this.offsets = offsets;
    }

    /** Returns the weight that it added. */
    long add(Change change, int bytes) {
        outcomes.merge(keys == null ? records : keys.identity(change.row()), Outcome.of(change), Batch::collapse);
        long added = weightOf(change, bytes);
        searches |= keys != null && (change.type() == ChangeType.UPDATE || change.type() == ChangeType.DELETE);
        records++;
        weight += added;
        return added;
    }

    /** About the bytes of heap that a change holds, from those of its record. */
    static long weightOf(Change change, int bytes) {
        return bytes + (long) BYTES_PER_VALUE * change.row().length;
    }

    boolean isFull() {
        return weight >= (searches ? WEIGHT_WITH_SEARCHES : WEIGHT);
    }

    void endAt(long[] newOffsets) {
        offsets = newOffsets;
    }

    @Override
    public long[] offsets() {
        return offsets;
    }

    TableSchema schema() {
        return schema;
    }

    Collection<Outcome> outcomes() {
        return outcomes.values();
    }

    long records() {
        return records;
    }

    /** About the bytes of heap that it holds. */
    long weight() {
        return weight;
    }

    /** A value that is unavailable keeps the one before it. */
    private static Outcome collapse(Outcome earlier, Outcome later) {
        Change last = later.last;
        @Nullable Object[] row = last.row().clone();
        for (int i = 0; i < row.length; i++) {
            if (Special.isUnavailable(row[i])) {
                if (!earlier.last.type().hasRow()) {
                    // The row was deleted, came back, and is gone from the source again: it stays deleted.
                    return earlier;
                }
                row[i] = earlier.last.row()[i];
            }
        }
        return new Outcome(
                earlier.first, new Change(last.type(), last.schema(), row, null, last.origin(), last.audit()));
    }
}
