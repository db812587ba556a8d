package io.headwater.lineage.event;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What one statement says about one dataset.
 *
 * @param kind {@code table}, {@code topic} or {@code dataset}, where the emitter tells
 * @param columns empty if not known
 * @param symlinks other names of the same dataset
 * @param gone the dataset was dropped or retired
 * @param partitions 0 if not known
 */
public record Mention(
        DatasetName dataset,
        Role role,
        @Nullable String kind,
        List<Column> columns,
        About about,
        List<DatasetName> symlinks,
        boolean gone,
        int partitions) {

    public enum Role {
        READ,
        WRITTEN,
        /** The subject of a dataset event. */
        DESCRIBED,
        /** Found in the cluster's own metadata. */
        OBSERVED,
        /** No dataset, but an address of the cluster that the server observes. */
        BROKER,
        /** A Streams app's repartition or changelog topic. */
        INTERNAL
    }

    /** A mention that gives only the name. */
    public static Mention of(DatasetName dataset, Role role) {
        return new Mention(dataset, role, null, List.of(), About.UNSAID, List.of(), false, 0);
    }
}
