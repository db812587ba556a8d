package io.headwater.rules.sql;

import io.headwater.schematypes.Change;
import org.jspecify.annotations.Nullable;

/**
 * What an expression is evaluated on.
 *
 * @param slots the values of the columns, at the places that the {@link Scope} gave them
 * @param change the record as it arrived
 */
public record Frame(@Nullable Object[] slots, Change change) {}
