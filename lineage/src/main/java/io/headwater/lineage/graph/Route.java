package io.headwater.lineage.graph;

import io.headwater.lineage.event.Link;
import io.headwater.lineage.event.Statement;
import io.headwater.metadata.Certainty;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * One way through a service: these inputs feed this output.
 *
 * @param output null where the service only reads
 * @param links the declared column edges, by input
 * @param constants output columns that are declared to come from no input
 * @param flow present if one of Headwater's instances declared it
 */
public record Route(
        List<Dataset> inputs,
        @Nullable Dataset output,
        Map<Dataset, List<Link>> links,
        List<String> constants,
        Statement.@Nullable Flow flow) {

    /** {@code DECLARED} if the links are all there are, {@code UNKNOWN} if the inputs may not reach the output at all. */
    public Certainty certainty() {
        return flow == null ? Certainty.INFERRED : flow.certainty();
    }

    public List<Link> linksFrom(Dataset input) {
        return links.getOrDefault(input, List.of());
    }
}
