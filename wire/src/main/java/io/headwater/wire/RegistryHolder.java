package io.headwater.wire;

import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A serde's registry: one that it was given, or one that it opens from its settings and so has to close. */
final class RegistryHolder {
    private volatile @Nullable SchemaRegistry registry;
    private volatile boolean owned;

    RegistryHolder(@Nullable SchemaRegistry given) {
        this.registry = given;
    }

    void configure(Map<String, ?> settings) {
        if (registry == null) {
            registry = Registries.open(settings);
            owned = true;
        }
    }

    SchemaRegistry get() {
        SchemaRegistry current = registry;
        if (current == null) {
            throw new IllegalStateException("Call configure first, or pass a registry to the constructor");
        }
        return current;
    }

    void close() {
        if (owned) {
            get().close();
        }
    }
}
