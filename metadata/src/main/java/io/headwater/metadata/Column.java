package io.headwater.metadata;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A column of a table, or a field of a topic's records.
 *
 * @param type the exact type as its own system spells it, such as {@code numeric(10,2)}
 * @param logicalType the type in Headwater's canonical, engine-neutral form, where known
 * @param tags labels such as {@code pii}
 */
public record Column(
        String name,
        String type,
        boolean nullable,
        boolean key,
        @Nullable String logicalType,
        List<String> tags) {
    public Column {
        tags = List.copyOf(tags);
    }

    /** A column without logical type or tags. */
    public Column(String name, String type, boolean nullable, boolean key) {
        this(name, type, nullable, key, null, List.of());
    }

    /** A nullable column that is no part of the key. */
    public static Column of(String name, String type) {
        return new Column(name, type, true, false);
    }

    public Column withLogicalType(String logicalType) {
        return new Column(name, type, nullable, key, logicalType, tags);
    }

    public Column withTags(String... tags) {
        return new Column(name, type, nullable, key, logicalType, List.of(tags));
    }
}
