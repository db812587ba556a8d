package io.headwater.lineage.impact;

/** A change that someone has in mind. */
public sealed interface Proposal {
    record Drop() implements Proposal {}

    /** {@code type} is SQL, as the user typed it. */
    record Retype(String type) implements Proposal {}
}
