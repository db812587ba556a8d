package io.headwater.operations.steer;

/**
 * What came of a request that Kafka has stored.
 *
 * @param done false if an instance has not obeyed yet
 */
public record Outcome(String message, boolean done) {}
