package io.headwater.producers.oracle;

import java.math.BigDecimal;
import java.nio.charset.StandardCharsets;
import java.sql.Blob;
import java.sql.Clob;
import java.sql.SQLException;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import oracle.sql.NUMBER;

/** Spells changes as LogMiner does, going by the statements in Debezium's tests. */
final class RedoText {
    private static final DateTimeFormatter SECONDS = DateTimeFormatter.ofPattern(" yyyy-MM-dd HH:mm:ss", Locale.ROOT);
    private static final DateTimeFormatter NANOS =
            DateTimeFormatter.ofPattern(" yyyy-MM-dd HH:mm:ss.SSSSSSSSS", Locale.ROOT);

    private RedoText() {}

    /** Large values are left out. Once the table has been altered, columns have numbers and values are bytes. */
    static String of(String table, List<String> columns, Object[] old, Object[] row, boolean altered) {
        List<String> names = new ArrayList<>();
        List<String> values = new ArrayList<>();
        List<String> set = new ArrayList<>();
        List<String> where = new ArrayList<>();
        for (int i = 0; i < columns.size(); i++) {
            String name = '"' + (altered ? "COL " + (i + 1) : columns.get(i)) + '"';
            String now = row == null ? null : literal(row[i], altered);
            String then = old == null ? null : literal(old[i], altered);
            names.add(name);
            values.add(now);
            if (now != null && !now.equals(then)) {
                set.add(name + " = " + now);
            }
            if (then != null && !then.startsWith("EMPTY_")) {
                where.add(name + (then.equals("NULL") ? " IS NULL" : " = " + then));
            }
        }
        String quoted = "\"PUBLIC\".\"" + table + '"';
        String condition = " where " + String.join(" and ", where);
        if (old == null) {
            return "insert into " + quoted + "(" + String.join(",", names) + ") values (" + String.join(",", values)
                    + ");";
        } else if (row == null) {
            return "delete from " + quoted + condition + ";";
        }
        return set.isEmpty()
                ? "DECLARE \n loc_c CLOB; \nBEGIN \n select \"DOC\" into loc_c from " + quoted + condition
                        + " for update;"
                : "update " + quoted + " set " + String.join(", ", set) + condition + ";";
    }

    private static String literal(Object value, boolean altered) {
        if (value == null) {
            return "NULL";
        } else if (value instanceof Clob || value instanceof Blob) {
            return "EMPTY_CLOB()";
        } else if (value instanceof byte[] || altered) {
            return "HEXTORAW('" + HexFormat.of().formatHex(bytes(value)) + "')";
        } else if (value instanceof LocalDateTime time) {
            return time.getNano() == 0
                    ? "TO_DATE('" + SECONDS.format(time) + "', 'SYYYY-MM-DD HH24:MI:SS')"
                    : "TO_TIMESTAMP('" + NANOS.format(time) + "')";
        } else if (value instanceof OffsetDateTime time) {
            return "TO_TIMESTAMP_TZ('" + NANOS.format(time) + " " + time.getOffset() + "')";
        }
        return "'" + value.toString().replace("'", "''") + "'";
    }

    /** By Oracle's own driver. */
    static byte[] bytes(Object value) {
        try {
            if (value instanceof BigDecimal number) {
                return NUMBER.toBytes(number);
            } else if (value instanceof LocalDateTime time) {
                return oracle.sql.TIMESTAMP.of(time).getBytes();
            }
            return value instanceof byte[] bytes ? bytes : value.toString().getBytes(StandardCharsets.UTF_8);
        } catch (SQLException e) {
            throw new IllegalArgumentException(e);
        }
    }
}
