package io.headwater.operations;

import java.util.List;
import java.util.Locale;

/** Figures as people read them. */
public final class Units {
    /** Each is 1,024 times the one before, as in the settings of PostgreSQL and MySQL. */
    public static final List<String> BYTES = List.of("B", "kB", "MB", "GB", "TB");

    private Units() {}

    public static String rows(long count) {
        return count == 1 ? "1 row" : String.format(Locale.ROOT, "%,d rows", count);
    }

    public static String bytes(long count) {
        int power = Math.min(BYTES.size() - 1, (63 - Long.numberOfLeadingZeros(Math.max(1, count))) / 10);
        return power == 0
                ? count + " B"
                : String.format(Locale.ROOT, "%,.1f %s", count / (double) (1L << (10 * power)), BYTES.get(power));
    }

    public static String time(long seconds) {
        if (seconds < 120) {
            return seconds + " s";
        }
        return seconds < 7200 ? seconds / 60 + " min" : seconds / 3600 + " h " + seconds / 60 % 60 + " min";
    }
}
