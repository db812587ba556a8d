package io.headwater.lineage.walk;

public enum Direction {
    UPSTREAM,
    DOWNSTREAM
}
