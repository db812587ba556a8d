package io.headwater.app.server;

import java.util.Locale;

/** What a token allows. */
public enum Right {
    /** Reading the graph, schemas and states. */
    LINEAGE,
    /** Seeing the values of rows. */
    DATA,
    /** Posting OpenLineage events and registering schemas. */
    EMIT,
    /** Changing anything, which includes {@link #EMIT}. It does not include reading. */
    ADMIN;

    /** As the pipeline file spells it. */
    String word() {
        return name().toLowerCase(Locale.ROOT);
    }
}
