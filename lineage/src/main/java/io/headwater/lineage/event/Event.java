package io.headwater.lineage.event;

/** An event, reduced to what the graph is made of. */
public record Event(Occasion occasion, Statement statement) {}
