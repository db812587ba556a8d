package io.headwater.loaders;

import io.headwater.loaders.LoaderSettings.Mode;
import io.headwater.schematypes.TableName;
import io.headwater.schematypes.TableSchema;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a loader stores about one target table, besides its offsets.
 *
 * @param topicId tells the topic from a later one of the same name
 * @param source the table that the records came from, which with its engine decides the target's name
 * @param table the target as it is, or as it was before the migration
 * @param snapshot one that has started and not ended
 * @param migration one that has begun, on an engine whose DDL commits by itself
 * @param retains whether the table holds rows which no snapshot would bring back: its own, or those of an ignored truncate
 * @param quarantined whether any of its rows may be in the quarantine
 * @param system the source whose rows these are, in a table that has several
 */
record LoadState(
        String topicId,
        TableName source,
        @Nullable String engine,
        Mode mode,
        TableSchema table,
        @Nullable Snapshot snapshot,
        @Nullable Progress migration,
        boolean retains,
        boolean quarantined,
        @Nullable String system) {

    /**
     * A snapshot on its way in.
     *
     * @param first whether the table was empty at its start
     * @param seen the table in which keys are noted, if that is needed
     * @param key the ids of the columns that are noted
     */
    record Snapshot(boolean first, @Nullable String seen, List<String> key) {}

    /** The first {@code done} steps towards {@code goal} have run. The next one may have. */
    record Progress(TableSchema goal, int done) {}

    static LoadState begun(
            String topicId, TableSchema source, LoaderSettings settings, TableSchema table, @Nullable String system) {
        return new LoadState(
                topicId,
                source.name(),
                source.engine(),
                settings.mode(),
                table,
                null,
                null,
                settings.twoWay() != null,
                false,
                system);
    }

    /** What the ledger and the quarantine call a table, or one source's share of it. */
    static TableName share(TableName table, @Nullable String system) {
        return system == null ? table : new TableName(table.schema(), table.table() + "@" + system);
    }

    TableName share() {
        return share(table.name(), system);
    }

    /** Whether a snapshot brings back all that the table should hold. */
    boolean isRefillable() {
        return mode == Mode.MIRROR && !retains;
    }

    LoadState withTable(TableSchema newTable, @Nullable Progress newMigration) {
        return new LoadState(
                topicId, source, engine, mode, newTable, snapshot, newMigration, retains, quarantined, system);
    }

    LoadState withSnapshot(String newTopicId, @Nullable Snapshot newSnapshot) {
        return new LoadState(
                newTopicId, source, engine, mode, table, newSnapshot, migration, retains, quarantined, system);
    }

    LoadState retaining() {
        return new LoadState(topicId, source, engine, mode, table, snapshot, migration, true, quarantined, system);
    }

    LoadState withQuarantined(boolean any) {
        return new LoadState(topicId, source, engine, mode, table, snapshot, migration, retains, any, system);
    }
}
