package io.headwater.loaders;

import io.headwater.schematypes.TableName;

/** Someone else has written to a table, so its load has to begin again from what the ledger says now. */
final class Overtaken extends RuntimeException {
    private static final long serialVersionUID = 1L;

    Overtaken(TableName table) {
        super("Another instance has written to " + table + ".");
    }
}
