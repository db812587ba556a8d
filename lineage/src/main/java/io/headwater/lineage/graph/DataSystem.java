package io.headwater.lineage.graph;

import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** One database server, cluster or store, under all its addresses. */
public final class DataSystem {
    private static final Comparator<Address> FIRST_USED = Comparator.<Address>comparingLong(
                    address -> address.firstUsed)
            .thenComparing(address -> address.spelled)
            .thenComparing(address -> address.machine, Comparator.nullsLast(Comparator.naturalOrder()))
            .thenComparing(Address::ownKey);

    final String key;
    final List<Address> addresses = new ArrayList<>(1);

    DataSystem(String key) {
        this.key = key;
    }

    /** As the first emitter to use it spelled it. */
    public String namespace() {
        return first().spelled;
    }

    /** Tells two systems of one namespace apart. */
    public String qualifier() {
        Optional<String> cluster = addresses.stream()
                .map(address -> address.clusterId)
                .filter(Objects::nonNull)
                .findAny();
        return cluster.map(id -> "cluster " + id).orElse(Objects.requireNonNullElse(machine(), "machine not known"));
    }

    public @Nullable String engine() {
        return first().engine;
    }

    public @Nullable String host() {
        return machine() == null ? first().host : machine();
    }

    public boolean runsOn(String host) {
        return addresses.stream()
                .anyMatch(address -> host.equalsIgnoreCase(address.machine == null ? address.host : address.machine));
    }

    private @Nullable String machine() {
        String namespace = first().namespace;
        return addresses.stream()
                .filter(address -> address.namespace.equals(namespace))
                .map(address -> address.machine)
                .filter(Objects::nonNull)
                .min(Comparator.naturalOrder())
                .orElse(null);
    }

    private Address first() {
        return addresses.size() == 1 ? addresses.get(0) : Collections.min(addresses, FIRST_USED);
    }
}
