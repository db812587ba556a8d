package io.headwater.metadata;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A column of a table, or a field of a topic's records.
 *
 * @param type the exact type as its own system spells it, such as {@code numeric(10,2)}
 * @param logicalType the type in Headwater's canonical, engine-neutral form, where known
 * @param tags labels such as {@code pii}
 * @param id stays the same when the column is renamed, so that history can tell that from a drop and an addition
 */
public record Column(
        String name,
        String type,
        boolean nullable,
        boolean key,
        @Nullable String logicalType,
        List<String> tags,
        @Nullable String id) {
    public Column {
        tags = List.copyOf(tags);
    }

    /** A column without logical type, tags or id. */
    public Column(String name, String type, boolean nullable, boolean key) {
        this(name, type, nullable, key, null, List.of(), null);
    }

    /** A nullable column that is no part of the key. */
    public static Column of(String name, String type) {
        return new Column(name, type, true, false);
    }

    public Column withLogicalType(String logicalType) {
        return new Column(name, type, nullable, key, logicalType, tags, id);
    }

    public Column withTags(String... tags) {
        return new Column(name, type, nullable, key, logicalType, List.of(tags), id);
    }

    public Column withId(String id) {
        return new Column(name, type, nullable, key, logicalType, tags, id);
    }
}
