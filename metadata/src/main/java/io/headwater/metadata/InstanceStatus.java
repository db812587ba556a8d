package io.headwater.metadata;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * One heartbeat: a record of {@link MetadataTopics#STATUS}.
 *
 * @param time when it was taken, in milliseconds since the epoch
 * @param heartbeatMillis how soon the next one is due; 0 in an instance's last
 * @param error the last error, which stays after the service has recovered
 * @param errorTime when that was last reported
 * @param rows rows handled since the instance started
 * @param rowsPerSecond the rate since the heartbeat before
 * @param retainedLogBytes how much log the source keeps
 * @param counters counts since the instance started, by name
 * @param groups the consumer groups that the instance reads in
 * @param reads the figures of inputs, by the dataset's name
 * @param writes the same for outputs
 */
public record InstanceStatus(
        int formatVersion,
        String namespace,
        String name,
        String kind,
        Instance instance,
        long time,
        long heartbeatMillis,
        ServiceState state,
        @Nullable String error,
        @Nullable Long errorTime,
        long rows,
        double rowsPerSecond,
        @Nullable Long lagRows,
        @Nullable Long lagMillis,
        @Nullable Long retainedLogBytes,
        List<Snapshot> snapshots,
        Map<String, Long> counters,
        List<String> groups,
        Map<String, Traffic> reads,
        Map<String, Traffic> writes) {

    private static final int MISSED_HEARTBEATS = 4;

    /** How far the snapshot of one table has come. */
    public record Snapshot(
            String table, long rows, @Nullable Long estimatedRows, boolean done) {
        /** By the estimate, which may be too low; null without one. */
        public @Nullable Long rowsLeft() {
            return estimatedRows == null ? null : Long.valueOf(Math.max(0, estimatedRows - rows));
        }
    }

    /** The rate and lag of one input or output; null where not known. */
    public record Traffic(
            @Nullable Double rowsPerSecond,
            @Nullable Long lagRows,
            @Nullable Long lagMillis) {}

    public InstanceStatus {
        Objects.requireNonNull(namespace, "namespace is missing");
        Objects.requireNonNull(name, "name is missing");
        Objects.requireNonNull(kind, "kind is missing");
        Objects.requireNonNull(instance, "instance is missing");
        Objects.requireNonNull(instance.id(), "instance.id is missing");
        Objects.requireNonNull(instance.host(), "instance.host is missing");
        Objects.requireNonNull(state, "state is missing");
        Objects.requireNonNull(snapshots, "snapshots is missing");
        Objects.requireNonNull(counters, "counters is missing");
        groups = Objects.requireNonNullElse(groups, List.of());
        reads = Objects.requireNonNullElse(reads, Map.of());
        writes = Objects.requireNonNullElse(writes, Map.of());
    }

    /**
     * Reads a record's value.
     *
     * @throws IOException if it is malformed, or in the format of a newer release
     */
    public static InstanceStatus parse(byte[] value) throws IOException {
        JsonNode json = Json.MAPPER.readTree(value);
        int version = json.path("formatVersion").asInt();
        if (version < 1) {
            throw new IOException("Cannot read a status record: it has no formatVersion");
        }
        if (version > MetadataTopics.FORMAT_VERSION) {
            throw new IOException("Cannot read a status record of format " + version + ": this release reads format "
                    + MetadataTopics.FORMAT_VERSION + ". Upgrade Headwater");
        }
        return Json.MAPPER.treeToValue(json, InstanceStatus.class);
    }

    /** Whether the instance is still there at {@code nowMillis}, given that this is its newest heartbeat. */
    public boolean liveAt(long nowMillis) {
        return heartbeatMillis > 0 && nowMillis - time <= MISSED_HEARTBEATS * heartbeatMillis;
    }
}
