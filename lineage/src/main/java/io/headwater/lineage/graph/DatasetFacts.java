package io.headwater.lineage.graph;

import io.headwater.lineage.event.About;
import io.headwater.lineage.event.Column;
import io.headwater.lineage.event.Mention;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A dataset as of one time.
 *
 * @param observed no service has declared it
 * @param standalone someone has described it apart from any job, so it belongs in the graph even without edges
 * @param retirements times at which it was retired and came back, in turn
 * @param observation what the cluster last showed of it
 */
public record DatasetFacts(
        boolean exists,
        String kind,
        boolean observed,
        boolean internal,
        boolean standalone,
        long updatedAt,
        List<Long> retirements,
        List<Version> versions,
        About about,
        @Nullable Mention observation) {

    public record Version(long time, List<Column> columns) {}

    /** How Kafka Streams names its own topics; all there is to go by for an app that has not registered. */
    public static boolean looksInternal(String topic) {
        return topic.endsWith("-repartition") || topic.endsWith("-changelog");
    }

    public List<Column> columns() {
        return versions.isEmpty()
                ? List.of()
                : versions.get(versions.size() - 1).columns();
    }

    public @Nullable Column column(String name) {
        for (Column column : columns()) {
            if (column.name().equals(name)) {
                return column;
            }
        }
        return null;
    }

    public @Nullable Long retiredAt() {
        return retirements.size() % 2 == 0 ? null : retirements.get(retirements.size() - 1);
    }
}
