package io.headwater.lineage.walk;

import io.headwater.lineage.event.Link;
import io.headwater.lineage.graph.Dataset;
import io.headwater.lineage.graph.Service;
import org.jspecify.annotations.Nullable;

/**
 * A column edge through one service.
 *
 * @param from null where the service has no input for the column, as with a plain producer
 * @param to null where the service only reads
 */
public record Hop(
        @Nullable Dataset from, Service service, @Nullable Dataset to, Link link) {
    /** Whether the column decides which rows pass, and gives no value to any. */
    public boolean decidesRows() {
        return link.indirect() && link.toColumn().equals(Link.ANY);
    }
}
