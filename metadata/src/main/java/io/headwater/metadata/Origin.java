package io.headwater.metadata;

import org.jspecify.annotations.Nullable;

/**
 * Where a publisher runs, and the cluster that it writes to.
 *
 * @param kafkaNamespace the namespace of that cluster's topics
 */
record Origin(String host, String kafkaNamespace, @Nullable String clusterId) {
    /** The version of this library; the jar's manifest has it, a folder of classes does not. */
    static final @Nullable String RELEASE = Origin.class.getPackage().getImplementationVersion();
}
