package io.headwater.producers;

import org.jspecify.annotations.Nullable;

/**
 * Notices two rows with the same {@code key}, among those that a producer has sent lately. It keeps digests in 8 MiB for
 * all tables, where a newer one may take an older one's place. For one thread.
 */
final class Twins {
    private static final int SLOTS = 1 << 19;

    /** Stands for every row of a table without a key of its own. */
    private static final long ANY_ROW = 0;

    private long[] keys = {};
    private long[] holders = {};
    private long tables;

    /** A table of which no row is known. */
    Table table() {
        if (keys.length == 0) {
            keys = new long[SLOTS];
            holders = new long[SLOTS];
        }
        return new Table(++tables);
    }

    /** Each method takes a row's chosen key and its own, and returns whether another row has that chosen key. */
    final class Table {
        private final long salt;

        private Table(long salt) {
            this.salt = salt;
        }

        boolean enter(byte[] chosen, byte @Nullable [] own) {
            long key = digest(chosen);
            long holder = holder(own);
            int slot = slot(key);
            boolean twin = keys[slot] == key && (holders[slot] != holder || holder == ANY_ROW);
            keys[slot] = key;
            holders[slot] = holder;
            return twin;
        }

        boolean leave(byte[] chosen, byte @Nullable [] own) {
            long key = digest(chosen);
            int slot = slot(key);
            if (keys[slot] != key) {
                return false;
            }
            keys[slot] = 0;
            return holders[slot] != holder(own);
        }

        private long holder(byte @Nullable [] own) {
            return own == null ? ANY_ROW : digest(own);
        }

        private long digest(byte[] key) {
            return RowDigest.of(new Object[] {salt, key});
        }
    }

    private static int slot(long key) {
        return (int) key & (SLOTS - 1);
    }
}
