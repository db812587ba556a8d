package io.headwater.lineage.graph;

import io.headwater.lineage.event.Occasion;
import io.headwater.lineage.event.Occasion.Phase;
import io.headwater.lineage.event.Redaction;
import io.headwater.lineage.event.Times;
import io.headwater.metadata.InstanceStatus;
import io.headwater.metadata.ServiceState;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** How a service is doing now, by its heartbeats or, without any, by its newest run. */
public record Health(
        State state,
        Figures figures,
        List<Instance> instances,
        @Nullable Failure lastError) {
    /** For how long a crashed instance is listed beside others that carry on. */
    private static final long MISSED_FOR = Times.ofMillis(Duration.ofHours(1).toMillis());

    /** Of several live instances, the one that comes first here gives the service its state. */
    public enum State {
        FAILED,
        SNAPSHOTTING,
        RUNNING,
        PAUSED,
        STARTING,
        STANDBY,
        DOWN,
        STOPPED,
        COMPLETED,
        UNKNOWN
    }

    public record Failure(long time, String message) {}

    public record Instance(
            String id,
            String host,
            @Nullable String version,
            State state,
            boolean live,
            long startedAt,
            long lastSeen,
            @Nullable InstanceStatus status) {

        public Figures figures() {
            return live && status != null ? Figures.sum(status.time(), List.of(status)) : Figures.NONE;
        }
    }

    static Health of(ServiceFacts facts, @Nullable Pulse pulse, long nowMillis) {
        Occasion failed = facts.lastError();
        Failure error = failed == null ? null : new Failure(failed.time(), Objects.requireNonNull(failed.error()));
        if (pulse != null && pulse.hasMembers != null) {
            return new Health(
                    pulse.hasMembers ? State.RUNNING : State.STOPPED, pulse.series.getLast(), List.of(), null);
        }
        List<Instance> instances = pulse == null && facts.instances().isEmpty()
                ? List.of()
                : current(known(facts, pulse, nowMillis), Times.ofMillis(nowMillis));
        if (instances.isEmpty()) {
            return new Health(stateOf(facts.newestRun()), Figures.NONE, List.of(), error);
        }
        List<InstanceStatus> live = new ArrayList<>();
        for (Instance instance : instances) {
            InstanceStatus status = instance.status;
            if (status != null && instance.live) {
                live.add(status);
            }
            if (status != null && status.error() != null) {
                long time = Times.ofMillis(Objects.requireNonNullElse(status.errorTime(), status.time()));
                if (error == null || error.time < time) {
                    error = new Failure(time, Redaction.ofText(status.error()));
                }
            }
        }
        State state = instances.stream()
                .filter(Instance::live)
                .map(Instance::state)
                .min(Comparator.naturalOrder())
                .orElseGet(() -> instances.stream()
                        .max(Comparator.comparingLong(Instance::lastSeen))
                        .orElseThrow()
                        .state);
        return new Health(state, Figures.sum(nowMillis, live), instances, error);
    }

    /** How many bytes of log the service's source keeps, by the newest word of a live instance. */
    public @Nullable Long retainedLogBytes() {
        return liveStatuses().stream()
                .filter(status -> status.retainedLogBytes() != null)
                .max(Comparator.comparingLong(InstanceStatus::time))
                .map(InstanceStatus::retainedLogBytes)
                .orElse(null);
    }

    /** The snapshots that are under way or paused. Of a producer's instances, the one that works knows best. */
    public List<InstanceStatus.Snapshot> snapshots() {
        return instances.stream()
                .filter(one -> one.live && (one.state == State.SNAPSHOTTING || one.state == State.PAUSED))
                .map(Instance::status)
                .filter(Objects::nonNull)
                .map(status -> status.snapshots().stream()
                        .filter(snapshot -> !snapshot.done())
                        .toList())
                .max(Comparator.comparingInt(List::size))
                .orElse(List.of());
    }

    private List<InstanceStatus> liveStatuses() {
        return instances.stream()
                .filter(Instance::live)
                .map(Instance::status)
                .filter(Objects::nonNull)
                .toList();
    }

    /** The counters of all listed instances, added up. */
    public Map<String, Long> counters() {
        Map<String, Long> counters = new TreeMap<>();
        for (Instance instance : instances) {
            if (instance.status != null) {
                instance.status.counters().forEach((name, count) -> counters.merge(name, count, Long::sum));
            }
        }
        return counters;
    }

    private static State stateOf(Phase phase) {
        return switch (phase) {
            case UNSAID -> State.UNKNOWN;
            case ACTIVE -> State.RUNNING;
            case LOST -> State.DOWN;
            case COMPLETED -> State.COMPLETED;
            case ABORTED -> State.STOPPED;
            case FAILED -> State.FAILED;
        };
    }

    private static List<Instance> known(ServiceFacts facts, @Nullable Pulse pulse, long nowMillis) {
        Map<String, InstanceStatus> statuses = pulse == null ? Map.of() : pulse.statuses;
        List<Instance> known = new ArrayList<>();
        for (ServiceFacts.Instance declared : facts.instances()) {
            Occasion first = declared.first();
            if (!statuses.containsKey(first.run())) {
                known.add(new Instance(
                        first.run(),
                        Objects.requireNonNullElse(first.host(), "unknown"),
                        first.version(),
                        declared.phase() == Phase.COMPLETED ? State.STOPPED : stateOf(declared.phase()),
                        declared.phase() == Phase.ACTIVE,
                        first.time(),
                        declared.lastTime(),
                        null));
            }
        }
        for (InstanceStatus status : statuses.values()) {
            known.add(new Instance(
                    status.instance().id(),
                    status.instance().host(),
                    status.instance().version(),
                    stateOf(status, nowMillis),
                    status.liveAt(nowMillis),
                    Times.ofMillis(status.instance().startedAt()),
                    Times.ofMillis(status.time()),
                    status));
        }
        return known;
    }

    private static State stateOf(InstanceStatus status, long nowMillis) {
        if (status.heartbeatMillis() == 0) {
            return status.state() == ServiceState.FAILED ? State.FAILED : State.STOPPED;
        }
        if (!status.liveAt(nowMillis)) {
            return State.DOWN;
        }
        boolean copying = status.snapshots().stream().anyMatch(snapshot -> !snapshot.done());
        return switch (status.state()) {
            case STARTING -> State.STARTING;
            case RUNNING -> copying ? State.SNAPSHOTTING : State.RUNNING;
            case STANDBY -> State.STANDBY;
            case PAUSED -> State.PAUSED;
            case FAILED -> State.FAILED;
            case STOPPED -> State.STOPPED;
        };
    }

    /** Leaves out instances that a later start has replaced, and those that no one misses. */
    private static List<Instance> current(List<Instance> known, long now) {
        long lastStart = known.stream().mapToLong(Instance::startedAt).max().orElse(0);
        boolean anyLive = known.stream().anyMatch(Instance::live);
        return known.stream()
                .filter(one -> one.live
                        || ((one.lastSeen >= lastStart || one.startedAt == lastStart)
                                && !(anyLive && (one.state == State.STOPPED || now - one.lastSeen > MISSED_FOR))))
                .sorted(Comparator.comparing(Instance::host)
                        .thenComparing(Instance::startedAt)
                        .thenComparing(Instance::id))
                .toList();
    }
}
