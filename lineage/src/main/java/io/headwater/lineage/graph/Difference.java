package io.headwater.lineage.graph;

import io.headwater.lineage.event.Column;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** One way in which a schema differs from the one before. */
public record Difference(
        String change,
        String column,
        @Nullable String before,
        @Nullable String after) {
    /**
     * Order and descriptions make no difference. Names pair columns before ids do, since two services that describe one
     * table may number its columns differently.
     */
    public static List<Difference> between(List<Column> older, List<Column> newer) {
        Map<String, Column> left = new LinkedHashMap<>();
        older.forEach(column -> left.put(column.name(), column));
        Set<String> names = newer.stream().map(Column::name).collect(Collectors.toSet());
        Map<String, Column> vanished = new HashMap<>();
        for (Column column : older) {
            if (column.id() != null && !names.contains(column.name())) {
                vanished.put(column.id(), column);
            }
        }
        List<Difference> differences = new ArrayList<>();
        for (Column now : newer) {
            Column then = left.remove(now.name());
            if (then == null && now.id() != null) {
                then = vanished.remove(now.id());
            }
            if (then == null) {
                differences.add(new Difference("added", now.name(), null, now.type()));
                continue;
            }
            if (!then.name().equals(now.name())) {
                left.remove(then.name());
                differences.add(new Difference("renamed", now.name(), then.name(), now.name()));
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
