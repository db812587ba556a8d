package io.headwater.rules.steps;

/** A column of a topic that a rule service reads. */
public record Source(String topic, String column) {}
