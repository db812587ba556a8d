package io.headwater.operations.verify;

import java.util.regex.Pattern;

/** Tells the expressions that give the same value whenever they are evaluated on a row. */
public final class Repeatable {
    private static final Pattern BEYOND_THE_ROW = Pattern.compile("(?i)\\b(now\\s*\\(|current_(timestamp|date)\\b"
            + "|old\\s*\\.|__(change_type|source_\\w+|commit_time|read_time)\\b)");

    private Repeatable() {}

    /** Whether it reads neither the clock, nor the old row, nor a change's origin. */
    public static boolean test(String sql) {
        return !BEYOND_THE_ROW.matcher(sql.replaceAll("'[^']*'", "")).find();
    }
}
