package io.headwater.operations.verify;

import io.headwater.metadata.InstanceStatus;
import io.headwater.metadata.ServiceState;
import io.headwater.operations.Heartbeats;
import io.headwater.producers.polling.PollingCapture;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Follows, by their heartbeats, how a table's services pass on all that its source had when this was made. */
final class CatchUp {
    /** A heartbeat's figures may be so much older than it is. */
    private static final long STALENESS = 2000;

    private final Heartbeats heartbeats;
    private final List<String> services;
    private final String table;
    private final Duration patience;
    private final long began = System.currentTimeMillis();
    private final Map<String, Long> goals = new HashMap<>();
    private int stage;
    private long stageBegan = began;
    private String caveat = "";

    /** Takes the services in the order in which the table's rows pass them. */
    CatchUp(Heartbeats heartbeats, List<String> services, String table, Duration patience) {
        this.heartbeats = heartbeats;
        this.services = services;
        this.table = table;
        this.patience = patience;
    }

    /** Waits for a time, and returns whether there is nothing more to wait for. */
    boolean await(Duration time) {
        for (String service : services) {
            if (heartbeats.working(service).isEmpty()) {
                caveat = service + " is not running";
                return true;
            }
        }
        heartbeats.listen(time);
        List<Heartbeats.Beat> beats = heartbeats.working(services.get(stage));
        if (!beats.isEmpty() && beats.stream().filter(this::hasPassed).count() == beats.size()) {
            stageBegan = System.currentTimeMillis();
            goals.clear();
            stage++;
        } else if (System.currentTimeMillis() - began > patience.toMillis()) {
            caveat = services.get(stage) + " has not caught up within " + patience.toSeconds() + " s";
            return true;
        }
        return stage == services.size();
    }

    /** Why the pipeline has not caught up; empty if it has. */
    String caveat() {
        return caveat;
    }

    private boolean hasPassed(Heartbeats.Beat beat) {
        InstanceStatus status = beat.status();
        if (beat.heard() < stageBegan + STALENESS || status.state() != ServiceState.RUNNING) {
            return false;
        }
        Long millis = status.lagMillis();
        boolean recent = millis != null && beat.heard() - millis >= began + STALENESS;
        if (stage > 0) {
            Long rows = status.lagRows();
            return rows != null && ((recent && millis != null && millis > 0) || reached(status, status.rows(), rows));
        }
        // Polling finds deletes only by comparing, and a comparison that is under way may have begun too early.
        Long comparisons = status.counters().get(PollingCapture.comparisonsOf(table));
        return (comparisons == null || reached(status, comparisons, 2))
                && recent
                && status.snapshots().stream()
                        .allMatch(
                                snapshot -> snapshot.done() || !snapshot.table().equals(table));
    }

    /** Whether a count has risen by what was outstanding when it was first looked at. */
    private boolean reached(InstanceStatus status, long count, long outstanding) {
        return outstanding == 0
                || count >= goals.computeIfAbsent(status.instance().id(), first -> count + outstanding);
    }
}
