package io.headwater.producers;

/**
 * A captured table as its source has it now.
 *
 * @param from stands for its rows in a FROM clause
 */
public record SourceTable(String topic, Shape shape, String from) {}
