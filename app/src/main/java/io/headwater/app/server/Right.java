package io.headwater.app.server;

/** What a token allows. */
public enum Right {
    /** Reading the graph, schemas and states. */
    LINEAGE,
    /** Seeing the values of rows. */
    DATA,
    /** Changing anything. */
    ADMIN
}
