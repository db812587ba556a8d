package io.headwater.benchmarks.pipeline;

import io.headwater.benchmarks.Child;

/** A product that moves the table {@code orders}. */
interface Contender {
    /** Heads its columns in the table. */
    String name();

    /** Its version and settings, for the lines under the table. */
    String description();

    /** Sets up, untimed, what the product leaves to its user. */
    void prepare(Route route) throws Exception;

    /** Leaves a slot at the log's present end, from which {@link Stage#LOG} will read. */
    void createSlot(Route route) throws Exception;

    /** Fills the target as of that slot, untimed, so that {@link Stage#BACKLOG} has only the changes to write. */
    void fillTarget(Route route, Orders orders) throws Exception;

    /** Starts the process that is timed. It keeps running after the last row. */
    Child start(Route route, Stage stage) throws Exception;

    /** Whether a record with this key is a row or a change, and not the product's own bookkeeping. */
    boolean isRow(byte[] key);
}
