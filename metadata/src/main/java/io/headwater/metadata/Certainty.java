package io.headwater.metadata;

/** How far a link in the graph can be trusted. */
public enum Certainty {
    /** Stated by the code that moves the data. */
    DECLARED,
    /** Data passes through code that cannot be seen into; columns of the same name are taken to be linked. */
    INFERRED,
    /** Data may or may not pass. */
    UNKNOWN
}
