package io.headwater.lineage.walk;

import io.headwater.lineage.graph.Dataset;

/** A column of a dataset. */
public record Place(Dataset dataset, String column) {}
