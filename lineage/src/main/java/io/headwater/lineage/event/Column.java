package io.headwater.lineage.event;

import org.jspecify.annotations.Nullable;

/**
 * A column, or a nested field under its dotted path.
 *
 * @param type as its own system spells it; empty if not known
 * @param logicalType Headwater's canonical form of the type
 * @param id outlives a rename
 */
public record Column(
        String name,
        String type,
        boolean nullable,
        boolean key,
        @Nullable String logicalType,
        @Nullable String description,
        @Nullable String id) {}
