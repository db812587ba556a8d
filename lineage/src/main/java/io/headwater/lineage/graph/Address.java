package io.headwater.lineage.graph;

import io.headwater.lineage.event.Namespaces;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A canonical namespace, with whatever an emitter added to tell which system it means. */
final class Address {
    final String namespace;
    final @Nullable String machine;
    final @Nullable String clusterId;
    final @Nullable String engine;
    final @Nullable String host;
    final Map<String, Spelling> datasets = new HashMap<>();

    DataSystem system;
    String spelled;
    long firstUsed = Long.MAX_VALUE;
    boolean ownCluster;

    Address(String namespace, String spelled, @Nullable String machine, @Nullable String clusterId) {
        this.namespace = namespace;
        this.spelled = spelled;
        this.machine = machine;
        this.clusterId = clusterId;
        this.engine = Namespaces.engine(namespace);
        this.host = Namespaces.host(namespace);
        this.system = new DataSystem("");
    }

    /** The system that this address names by itself. */
    String ownKey() {
        if (clusterId != null) {
            return "cluster " + clusterId;
        }
        return machine == null ? "address " + namespace : "machine " + machine + " " + namespace;
    }

    void usedAs(String spelling, long time) {
        if (time < firstUsed || (time == firstUsed && spelling.compareTo(spelled) < 0)) {
            firstUsed = time;
            spelled = spelling;
        }
    }
}
