package io.headwater.lineage.graph;

import io.headwater.lineage.event.Column;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** One way in which a schema differs from the one before. */
public record Difference(
        String change,
        String column,
        @Nullable String before,
        @Nullable String after) {
    /** Order and descriptions make no difference. */
    public static List<Difference> between(List<Column> older, List<Column> newer) {
        Map<String, Column> left = new LinkedHashMap<>();
        older.forEach(column -> left.put(column.name(), column));
        List<Difference> differences = new ArrayList<>();
        for (Column now : newer) {
            Column then = left.remove(now.name());
            if (then == null) {
                differences.add(new Difference("added", now.name(), null, now.type()));
                continue;
            }
            if (!then.type().equals(now.type())) {
                differences.add(new Difference("retyped", now.name(), then.type(), now.type()));
            }
            if (then.nullable() != now.nullable()) {
                differences.add(new Difference("nullability", now.name(), nullability(then), nullability(now)));
            }
            if (then.key() != now.key()) {
                differences.add(new Difference("key", now.name(), keyness(then), keyness(now)));
            }
        }
        left.values().forEach(gone -> differences.add(new Difference("removed", gone.name(), gone.type(), null)));
        return differences;
    }

    private static String nullability(Column column) {
        return column.nullable() ? "null" : "not null";
    }

    private static String keyness(Column column) {
        return column.key() ? "key" : "not key";
    }
}
