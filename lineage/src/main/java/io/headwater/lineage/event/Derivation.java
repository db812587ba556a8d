package io.headwater.lineage.event;

import java.util.List;

/**
 * The declared sources of one output.
 *
 * @param exhaustive no other input of the job feeds it
 * @param constants columns that are declared to come from no input
 */
public record Derivation(DatasetName output, List<Source> sources, boolean exhaustive, List<String> constants) {
    public record Source(DatasetName input, List<Link> links) {}
}
