package io.headwater.testing.faults;

import io.headwater.testing.TestDatabase;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/**
 * A source's {@link Orders} on their way into the tables {@code mirror} and {@code audit} of a target.
 *
 * @param derived the columns that a rule service adds, each with its SQL
 */
record Route(String name, Orders orders, TestDatabase source, TestDatabase target, Map<String, String> derived) {
    private static final int MOST_QUOTED = 10;

    /** Whether both tables have a row with a higher stamp. */
    boolean hasPassed(long stamp) {
        String any = "(SELECT 1 FROM %s WHERE stamp > " + stamp + " LIMIT 1)";
        return target.rows(any.formatted("mirror") + " UNION ALL " + any.formatted("audit"))
                        .size()
                == 2;
    }

    /** Throws unless the mirror has the source's columns and rows. Returns how many rows those are. */
    int requireMirrored() throws SQLException {
        Map<String, String> columns = new TreeMap<>(derived);
        columns(source, "orders").forEach(column -> columns.put(column, column));
        requireSame(name + ": the mirror's columns", List.copyOf(columns.keySet()), columns(target, "mirror"));
        List<String> rows = source.rows("SELECT " + String.join(", ", columns.values()) + " FROM orders");
        requireSame(
                name + ": the mirror's rows",
                rows,
                target.rows("SELECT " + String.join(", ", columns.keySet()) + " FROM mirror"));
        return rows.size();
    }

    /** Throws unless the audit table has each change once, and a key's changes in order. Returns how many there are. */
    int requireAudited() {
        List<String> changes = source.rows("SELECT kind, id, stamp FROM history");
        List<String> audited = target.rows("SELECT __change_type, id, COALESCE(stamp, 0) FROM audit"
                + " WHERE __change_type <> 'A' ORDER BY __sequence");
        requireSame(name + ": the audit table", changes, audited);
        Map<String, Long> newest = new HashMap<>();
        for (String change : audited) {
            String[] parts = change.split("\\|", -1);
            long stamp = parts[0].equals("D") ? Long.MAX_VALUE : Long.parseLong(parts[2]);
            Long earlier = newest.put(parts[1], stamp);
            if (earlier != null && earlier >= stamp) {
                throw new IllegalStateException(name + ": the audit table has " + change + " out of order");
            }
        }
        return changes.size();
    }

    /** Throws unless both have the same lines, each as often. */
    static void requireSame(String what, List<String> expected, List<String> actual) {
        Map<String, Integer> surplus = new TreeMap<>();
        actual.forEach(line -> surplus.merge(line, 1, Integer::sum));
        expected.forEach(line -> surplus.merge(line, -1, Integer::sum));
        List<String> differences = new ArrayList<>();
        surplus.forEach((line, count) -> {
            if (count != 0) {
                differences.add((count > 0 ? "surplus " : "missing ") + line);
            }
        });
        if (!differences.isEmpty()) {
            throw new IllegalStateException(what + ": " + differences.size() + " differences, such as "
                    + differences.subList(0, Math.min(MOST_QUOTED, differences.size())));
        }
    }

    private static List<String> columns(TestDatabase database, String table) throws SQLException {
        try (Connection connection = database.connect();
                Statement sql = connection.createStatement()) {
            return Orders.columns(sql, table);
        }
    }
}
