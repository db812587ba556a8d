package io.headwater.metadata;

import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.SortedMap;
import java.util.SortedSet;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.LongAdder;
import org.jspecify.annotations.Nullable;

/**
 * What one instance of a service says about itself. Every method only notes its arguments in memory and returns, and may
 * be called from any thread. All text is shown to users, so it must hold no credential and no row value.
 */
public final class ServiceReport implements AutoCloseable {
    private final String namespace;
    private final String name;
    private final String kind;
    private final Runnable onChange;
    private final long startedAt = System.currentTimeMillis();
    private final LongAdder rows = new LongAdder();
    private final Map<String, LongAdder> counters = new ConcurrentHashMap<>();
    private final Meters reads = new Meters();
    private final Meters writes = new Meters();

    private final SortedMap<String, Flow> flows = new TreeMap<>();
    private final List<Declaration.Statement> statements = new ArrayList<>();
    private final SortedMap<String, InstanceStatus.Snapshot> snapshots = new TreeMap<>();
    private final SortedSet<String> groups = new TreeSet<>();
    private @Nullable SortedSet<String> serviceFlows;
    private About about = About.NOTHING;
    private @Nullable Instant changedAt;
    private @Nullable String version = Origin.RELEASE;
    private ServiceState state = ServiceState.STARTING;
    private @Nullable String error;
    private @Nullable Long errorTime;
    private Lag lag = Lag.UNKNOWN;
    private Map<String, Lag> lagByInput = Map.of();
    private @Nullable Long retainedLogBytes;
    private long statusTime;
    private boolean observed;
    private @Nullable TopologyFacet topology;
    private boolean retired;
    private boolean closed;

    ServiceReport(String namespace, String name, String kind, Runnable onChange) {
        this.namespace = namespace;
        this.name = name;
        this.kind = kind;
        this.onChange = onChange;
    }

    /** A report that goes nowhere, for dry runs and tests. */
    public static ServiceReport unpublished(String namespace, String name, String kind) {
        return new ServiceReport(namespace, name, kind, () -> {});
    }

    /** Declares a flow, or replaces the one with its id. An unchanged flow is not published again. */
    public synchronized void declare(Flow flow) {
        flows.put(flow.id(), flow);
        changed();
    }

    /** Takes back this instance's declaration. The flow stays in the graph if {@link #complete(Collection)} names it. */
    public synchronized void withdraw(String flowId) {
        if (flows.remove(flowId) != null) {
            changed();
        }
    }

    /**
     * Says that the service has no flows but those that this instance declares, from now on. Until then, the flows of
     * earlier runs stay in the graph. A standby instance does not call this.
     */
    public void complete() {
        complete(List.of());
    }

    /**
     * Like {@link #complete()}, for an instance that declares only a part: the service also has the flows with these
     * ids, which keep what another instance or an earlier run declared. Call it again when the set changes.
     */
    public synchronized void complete(Collection<String> flowIds) {
        serviceFlows = new TreeSet<>(flowIds);
        changed();
    }

    /** Records DDL that the service has run on {@code table}. */
    public synchronized void ranDdl(Dataset table, String sql) {
        statements.add(new Declaration.Statement(table, sql, Instant.now()));
        changed();
    }

    public synchronized void description(String description) {
        about = about.withDescription(description);
        changed();
    }

    public synchronized void owners(String... owners) {
        about = about.withOwners(owners);
        changed();
    }

    public synchronized void tags(String... tags) {
        about = about.withTags(tags);
        changed();
    }

    /** Sets the version of the service's code. The default is Headwater's own. */
    public synchronized void version(@Nullable String version) {
        this.version = version;
    }

    /** Names a consumer group of this service, so that the group is not shown as a service of its own. */
    public synchronized void consumerGroup(String groupId) {
        groups.add(groupId);
    }

    /** Sets the state, which begins as {@code STARTING}. A standby's lag and snapshots are another instance's by now. */
    public synchronized void state(ServiceState state) {
        if (this.state != state && !closed) {
            this.state = state;
            if (state == ServiceState.STANDBY) {
                snapshots.clear();
                lag(null, null);
            }
            onChange.run();
        }
    }

    /** Sets the state to {@code FAILED}. The error stays on show after a recovery, as the last one. */
    public synchronized void failed(String error) {
        this.error = error;
        errorTime = System.currentTimeMillis();
        state(ServiceState.FAILED);
    }

    /** Counts rows that the service has handled. Takes no lock. */
    public void addRows(long count) {
        rows.add(count);
    }

    /** Counts the rows from the input of this {@link Dataset#name}, for its edge. Keep it to count without a look-up. */
    public LongAdder rowsFrom(String dataset) {
        return reads.of(dataset);
    }

    /** As {@link #rowsFrom}, for an output. */
    public LongAdder rowsTo(String dataset) {
        return writes.of(dataset);
    }

    /** The counter of this name, such as {@code check.amount is positive.failed}. Keep it to count without a look-up. */
    public LongAdder counter(String name) {
        return counters.computeIfAbsent(name, unused -> new LongAdder());
    }

    /**
     * Sets how far this instance is behind, in rows and in milliseconds; null where that is not known. The time holds for
     * each of its inputs, as it does for the tables in one log.
     */
    public synchronized void lag(@Nullable Long rows, @Nullable Long millis) {
        lag = new Lag(rows, millis);
        lagByInput = Map.of();
    }

    /** Sets how far this instance is behind each input, by its {@link Dataset#name}, and so in all. */
    public synchronized void lag(Map<String, Lag> byInput) {
        lag = Lag.total(byInput.values());
        lagByInput = Map.copyOf(byInput);
    }

    /** Sets how many bytes of log the service's source keeps; null where that is not known. */
    public synchronized void retainedLog(@Nullable Long bytes) {
        retainedLogBytes = bytes;
    }

    /** Sets how far the snapshot of a table has come. */
    public synchronized void snapshot(String table, long rows, @Nullable Long estimatedRows, boolean done) {
        snapshots.put(table, new InstanceStatus.Snapshot(table, rows, estimatedRows, done));
    }

    /** Takes the whole service out of the graph, whichever instances declared it, and closes this report. */
    public synchronized void retire() {
        retired = true;
        changed();
        close();
    }

    /** The flows that this instance declares, by id. */
    public synchronized List<Flow> flows() {
        return List.copyOf(flows.values());
    }

    /** Ends the instance, as {@code STOPPED} unless it has failed. Its flows stay in the graph. */
    @Override
    public synchronized void close() {
        if (state != ServiceState.FAILED) {
            state(ServiceState.STOPPED);
        }
        closed = true;
        onChange.run();
    }

    /** Replaces all that is declared, in one step. */
    synchronized void replace(
            Collection<Flow> all, About about, @Nullable TopologyFacet topology, boolean observed, boolean complete) {
        flows.clear();
        all.forEach(flow -> flows.put(flow.id(), flow));
        this.about = about;
        this.topology = topology;
        this.observed = observed;
        serviceFlows = complete ? new TreeSet<>() : null;
        changed();
    }

    /** What has been declared, if anything was since the last call. */
    synchronized @Nullable Declaration takeDeclaration() {
        if (changedAt == null) {
            return null;
        }
        Declaration declaration = new Declaration(
                changedAt,
                new TreeMap<>(flows),
                serviceFlows,
                about,
                observed,
                topology,
                List.copyOf(statements),
                retired);
        statements.clear();
        changedAt = null;
        return declaration;
    }

    synchronized InstanceStatus status(
            String instanceId, String host, long heartbeatMillis, @Nullable InstanceStatus previous) {
        if (previous != null && previous.time() == statusTime) {
            reads.published();
            writes.published();
        }
        statusTime = System.currentTimeMillis();
        return status(instanceId, host, heartbeatMillis, previous, statusTime, !closed);
    }

    /** A status that is not for Kafka, and so leaves the rates of the next heartbeat alone. It has none of datasets. */
    synchronized InstanceStatus glance() {
        return status("", "", 0, null, System.currentTimeMillis(), false);
    }

    private InstanceStatus status(
            String instanceId,
            String host,
            long heartbeatMillis,
            @Nullable InstanceStatus previous,
            long now,
            boolean withDatasets) {
        long total = rows.sum();
        long added = total - (previous == null ? 0 : previous.rows());
        long elapsed = Math.max(1, now - (previous == null ? startedAt : previous.time()));
        SortedMap<String, Long> counts = new TreeMap<>();
        counters.forEach((counter, count) -> counts.put(counter, count.sum()));
        return new InstanceStatus(
                MetadataTopics.FORMAT_VERSION,
                namespace,
                name,
                kind,
                new Instance(instanceId, host, ProcessHandle.current().pid(), version, startedAt),
                now,
                closed ? 0 : heartbeatMillis,
                state,
                error,
                errorTime,
                total,
                closed ? 0 : Meters.rate(added, elapsed),
                lagRows(),
                lag.millis(),
                retainedLogBytes,
                List.copyOf(snapshots.values()),
                counts,
                List.copyOf(groups),
                withDatasets ? reads.read(elapsed, lagByInput, lagByInput.isEmpty() ? lag.millis() : null) : Map.of(),
                withDatasets ? writes.read(elapsed, Map.of(), null) : Map.of());
    }

    /** A database's log does not say how many rows it holds. Those that snapshots have yet to read are known, though. */
    private @Nullable Long lagRows() {
        if (lag.rows() != null) {
            return lag.rows();
        }
        List<InstanceStatus.Snapshot> running =
                snapshots.values().stream().filter(snapshot -> !snapshot.done()).toList();
        if (running.isEmpty()) {
            return Objects.equals(lag.millis(), 0L) ? lag.millis() : null;
        }
        return running.stream()
                .map(InstanceStatus.Snapshot::rowsLeft)
                .filter(Objects::nonNull)
                .reduce(Long::sum)
                .orElse(null);
    }

    private void changed() {
        changedAt = Instant.now();
        onChange.run();
    }
}
