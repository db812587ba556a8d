package io.headwater.lineage.walk;

import java.util.List;

/**
 * How far a walk goes.
 *
 * @param depth services passed
 * @param limit nodes in all
 * @param fanout neighbours taken from any one node
 */
public record Bounds(List<Direction> directions, int depth, int limit, int fanout) {}
