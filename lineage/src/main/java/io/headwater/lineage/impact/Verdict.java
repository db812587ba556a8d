package io.headwater.lineage.impact;

/** What a change does to a service or a dataset, mildest first. */
public enum Verdict {
    ADAPTS,
    UNKNOWN,
    BREAKS
}
