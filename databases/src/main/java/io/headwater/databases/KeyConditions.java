package io.headwater.databases;

import io.headwater.schematypes.Column;
import java.util.ArrayList;
import java.util.List;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/** Finds rows by their keys, a few at a time. A database also finds any others that its collations take for equal. */
public final class KeyConditions {
    private static final int KEYS_A_QUERY = 200;

    private final Dialect dialect;
    private final List<Column> key;
    private final List<String> each = new ArrayList<>();

    public KeyConditions(Dialect dialect, List<Column> key) {
        this.dialect = dialect;
        this.key = key;
    }

    /** Takes one key's values, which have the types of its columns. */
    public void add(@Nullable Object[] values) {
        StringJoiner parts = new StringJoiner(" AND ", "(", ")");
        for (int i = 0; i < key.size(); i++) {
            Column column = key.get(i);
            Object value = values[i];
            parts.add(dialect.quote(column.name())
                    + (value == null ? " IS NULL" : " = " + dialect.literal(column, value)));
        }
        each.add(parts.toString());
    }

    /** A condition for each query. */
    public List<String> all() {
        List<String> conditions = new ArrayList<>();
        for (int from = 0; from < each.size(); from += KEYS_A_QUERY) {
            conditions.add("(" + String.join(" OR ", each.subList(from, Math.min(each.size(), from + KEYS_A_QUERY)))
                    + ")");
        }
        return conditions;
    }
}
