package io.headwater.benchmarks.pipeline;

import io.headwater.testing.TestDatabase;

/**
 * One contender's way from the source table through a topic to a target.
 *
 * @param name used by no other route, and fit for a slot, a group or a topic's prefix
 */
record Route(String name, TestDatabase source, TestDatabase target) {
    String topic() {
        return name + "." + table();
    }

    String table() {
        return (isMariaDb() ? source.url().substring(source.url().lastIndexOf('/') + 1) : "public") + ".orders";
    }

    boolean isMariaDb() {
        return source.url().startsWith("jdbc:mariadb:");
    }
}
