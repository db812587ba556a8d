package io.headwater.benchmarks.pipeline;

/** What is timed, each from the start of a process to its last row. */
enum Stage {
    SNAPSHOT("Snapshot into Kafka"),
    LOG("Log into Kafka"),
    LOAD("Kafka into an empty table"),
    MARIADB("Kafka into an empty MariaDB table"),
    BACKLOG("Changes into a full table"),
    END_TO_END("End to end");

    private final String title;

    Stage(String title) {
        this.title = title;
    }

    String title() {
        return title;
    }
}
