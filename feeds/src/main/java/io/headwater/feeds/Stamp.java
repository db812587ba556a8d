package io.headwater.feeds;

/**
 * A record's place among those of other partitions. All copies of a mark have the same.
 *
 * @param millis when its producer read it
 * @param position in the source; empty if the writer gave none
 */
record Stamp(long millis, String position) implements Comparable<Stamp> {
    /** Positions begin again with a producer that is set up anew, so the time has to agree. */
    boolean reaches(Stamp mark) {
        return !mark.position.isEmpty() && millis >= mark.millis && position.compareTo(mark.position) >= 0;
    }

    @Override
    public int compareTo(Stamp other) {
        return millis != other.millis ? Long.compare(millis, other.millis) : position.compareTo(other.position);
    }
}
