package io.headwater.lineage.event;

import java.util.Comparator;
import java.util.UUID;

/**
 * An event with the hash of its statement. The graph is a function of the set of revisions, read in their total
 * order, so neither the order of arrival nor a duplicate can change it.
 */
public record Revision(Occasion occasion, UUID hash, Statement statement) {
    public static final Comparator<Revision> ORDER =
            Comparator.comparing(Revision::occasion, Occasion.ORDER).thenComparing(Revision::hash);

    public long time() {
        return occasion.time();
    }
}
