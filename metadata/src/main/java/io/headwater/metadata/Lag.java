package io.headwater.metadata;

import java.util.Collection;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** How far a reader is behind, in rows and in milliseconds; null where that is not known. */
public record Lag(@Nullable Long rows, @Nullable Long millis) {
    public static final Lag UNKNOWN = new Lag(null, null);

    /** Rows add up, and the slowest part sets the delay. */
    public static Lag total(Collection<Lag> parts) {
        return new Lag(
                parts.stream()
                        .map(Lag::rows)
                        .filter(Objects::nonNull)
                        .reduce(Long::sum)
                        .orElse(null),
                parts.stream()
                        .map(Lag::millis)
                        .filter(Objects::nonNull)
                        .reduce(Long::max)
                        .orElse(null));
    }

    public Lag plus(Lag other) {
        return total(List.of(this, other));
    }
}
