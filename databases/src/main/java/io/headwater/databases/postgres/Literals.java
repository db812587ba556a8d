package io.headwater.databases.postgres;

import io.headwater.schematypes.Column;
import io.headwater.schematypes.ColumnType;
import io.headwater.schematypes.Values;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.Locale;

/** Values as PostgreSQL reads them from text. COPY takes no parameters, so its queries need them. */
public final class Literals {
    private Literals() {}

    /** The value's input text. */
    public static String text(Column column, Object given) {
        Object value = TimeCodecs.finite(given, column.type() instanceof ColumnType.Moment);
        if (value instanceof byte[]) {
            return "\\x" + Values.text(value);
        } else if (value instanceof LocalDate date) {
            return dated(date, "");
        } else if (value instanceof LocalDateTime local) {
            return dated(local.toLocalDate(), " " + Values.text(local.toLocalTime()));
        } else if (value instanceof Instant instant) {
            LocalDateTime utc = LocalDateTime.ofInstant(instant, ZoneOffset.UTC);
            return dated(utc.toLocalDate(), " " + Values.text(utc.toLocalTime()) + "+00");
        }
        return Values.text(value);
    }

    /** An input text as a constant of the column's type. */
    public static String typed(Column column, String text) {
        return string(text) + "::" + column.typeText();
    }

    /** A string constant that means the same whatever standard_conforming_strings is. */
    public static String string(String text) {
        return "E'" + text.replace("\\", "\\\\").replace("'", "''") + "'";
    }

    /** There is no year zero: ISO 8601's is 1 BC. */
    private static String dated(LocalDate date, String time) {
        int year = date.getYear();
        return String.format(
                Locale.ROOT,
                "%04d-%02d-%02d%s%s",
                year > 0 ? year : 1 - year,
                date.getMonthValue(),
                date.getDayOfMonth(),
                time,
                year > 0 ? "" : " BC");
    }
}
