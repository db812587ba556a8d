package io.headwater.loaders;

import io.headwater.schematypes.Change;

/** What one transaction in the target does for one topic. */
sealed interface Task permits Batch, Task.Mark, Task.Advance {
    /** The offset of the next record in each partition, once this is done. */
    long[] offsets();

    /** A mark that every partition has reached. */
    record Mark(Change change, long[] offsets) implements Task {}

    /** Only moves the offsets, past the markers of transactions. */
    record Advance(long[] offsets) implements Task {}
}
