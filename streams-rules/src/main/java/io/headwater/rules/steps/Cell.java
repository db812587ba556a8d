package io.headwater.rules.steps;

import io.headwater.schematypes.Column;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A column as the steps so far have left it.
 *
 * @param slot where a frame has its value. A step never overwrites a slot: it takes a new one
 * @param sources the columns that its value is made from, each with whether a mask hides it
 * @param expression how it is made; null if it is a source's value unchanged
 */
public record Cell(
        Column column,
        int slot,
        Map<Source, Boolean> sources,
        @Nullable String expression) {
    Cell withColumn(Column other) {
        return new Cell(other, slot, sources, expression);
    }
}
