package io.headwater.lineage.graph;

/** A service, or one name of a dataset. Names come together and apart as aliases become known; vertices stay. */
interface Vertex {
    String name();

    Node node();

    /** The {@link Kinds} that its node may be of, at any time. */
    int kinds();
}
