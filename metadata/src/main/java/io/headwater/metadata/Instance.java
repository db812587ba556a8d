package io.headwater.metadata;

import org.jspecify.annotations.Nullable;

/**
 * One run of a service in one process.
 *
 * @param id a UUID, new at every start; the run id of the instance's OpenLineage events
 * @param version the version of the service's own code, where known
 * @param startedAt milliseconds since the epoch
 */
public record Instance(
        String id, String host, long pid, @Nullable String version, long startedAt) {}
