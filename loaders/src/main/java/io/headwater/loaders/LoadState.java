package io.headwater.loaders;

import io.headwater.schematypes.TableName;
import io.headwater.schematypes.TableSchema;
import org.jspecify.annotations.Nullable;

/**
 * What a loader stores about one target table, besides its offsets.
 *
 * @param topicId tells the topic from a later one of the same name
 * @param source the table that the records came from, which with its engine decides the target's name
 * @param table the target as it is, or as it was before the migration
 * @param migration one that has begun, on an engine whose DDL commits by itself
 * @param blocked why only a new snapshot can take the table further
 */
record LoadState(
        String topicId,
        TableName source,
        @Nullable String engine,
        TableSchema table,
        Snapshot snapshot,
        @Nullable Progress migration,
        @Nullable String blocked) {

    /** Whether a snapshot has started and not ended. */
    enum Snapshot {
        NONE,
        /** The table was empty at its start, so there will be nothing to remove. */
        FIRST,
        /** The keys that are written are noted, so that the others can be removed at its end. */
        REPEATED
    }

    /** The first {@code done} steps towards {@code goal} have run. The next one may have. */
    record Progress(TableSchema goal, int done) {}

    LoadState withTable(TableSchema newTable, @Nullable Progress newMigration) {
        return new LoadState(topicId, source, engine, newTable, snapshot, newMigration, blocked);
    }

    LoadState withSnapshot(Snapshot newSnapshot) {
        return new LoadState(topicId, source, engine, table, newSnapshot, migration, blocked);
    }

    LoadState withBlock(String newTopicId, @Nullable String reason) {
        return new LoadState(newTopicId, source, engine, table, snapshot, migration, reason);
    }
}
