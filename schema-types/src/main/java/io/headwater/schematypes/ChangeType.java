package io.headwater.schematypes;

/** What a record says. A mark carries no row, and goes to every partition of its topic. */
public enum ChangeType {
    INSERT("I"),
    UPDATE("U"),
    /** The row holds the key, and nothing else. */
    DELETE("D"),
    /** A row as a snapshot or a poll found it. */
    READ("A"),
    /** Mark: all rows are gone. */
    TRUNCATE("T"),
    /** Mark: the table has this record's schema from here on, and its rows are as they were. */
    SCHEMA("S"),
    /** Mark: the table has this record's schema, and all its rows follow. */
    SNAPSHOT_START("B"),
    /** Mark: a row that has not been written since the last start mark no longer exists. */
    SNAPSHOT_END("E"),
    /** Mark: in a topic that holds several tables in commit order, a source transaction ends. It names no table. */
    COMMIT("C");

    private static final ChangeType[] ALL = values();

    private final String code;

    ChangeType(String code) {
        this.code = code;
    }

    /** The type that this value of {@code __change_type} stands for. */
    public static ChangeType ofCode(String code) {
        for (ChangeType type : ALL) {
            if (type.code.equals(code)) {
                return type;
            }
        }
        throw new HeadwaterException("Cannot read a record: its __change_type is unknown to this version of Headwater."
                + " Write I, U, D or A there, or upgrade Headwater.");
    }

    public String code() {
        return code;
    }

    public boolean isMark() {
        return this != DELETE && !hasRow();
    }

    /** Whether the record holds a whole row. */
    public boolean hasRow() {
        return this == INSERT || this == UPDATE || this == READ;
    }
}
