package io.headwater.producers.mysql;

/** An offset in one of a server's binlog files. */
record Place(String file, long offset) {
    static final long FIRST_OFFSET = 4;

    /** Rises with the log. */
    long number() {
        return Long.parseLong(file, file.lastIndexOf('.') + 1, file.length(), 10) << 40 | offset;
    }

    @Override
    public String toString() {
        return file + ":" + offset;
    }
}
