package io.headwater.operations.steer;

import io.headwater.metadata.InstanceStatus;
import io.headwater.metadata.ServiceState;
import io.headwater.operations.Heartbeats;
import io.headwater.runtime.Cluster;
import io.headwater.runtime.Control;
import io.headwater.runtime.Every;
import io.headwater.runtime.PassingFault;
import io.headwater.runtime.Removal;
import io.headwater.runtime.Service;
import io.headwater.schematypes.HeadwaterException;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/** Pauses, resumes or removes one service, wherever it runs, and follows its heartbeats until it has obeyed. */
public final class Steering implements AutoCloseable {
    /** Longer than a crashed instance is taken for live. */
    private static final Duration PATIENCE = Duration.ofSeconds(45);

    private static final Duration LISTEN = Duration.ofMillis(50);

    private final Cluster cluster;
    private final Steered service;
    private final Control control;
    private final Heartbeats heartbeats;

    public Steering(Cluster cluster, Steered service) {
        this.cluster = cluster;
        this.service = service;
        this.control = new Control(cluster, service.id());
        this.heartbeats = new Heartbeats(cluster, service.pipeline());
    }

    public Outcome pause() {
        control.pause();
        if (!awaitAll(status -> status.state() == ServiceState.PAUSED)) {
            return late("paused");
        }
        String state = live().isEmpty() ? " is not running, and will start paused." : " is paused.";
        String log = live().stream().anyMatch(status -> status.retainedLogBytes() != null)
                ? " It needs its source to keep the log until it is resumed."
                : "";
        return new Outcome(service.name() + state + log, true);
    }

    public Outcome resume() {
        boolean failed = live().stream().anyMatch(status -> status.state() == ServiceState.FAILED);
        control.resume();
        if (!awaitAll(status -> status.state() != ServiceState.PAUSED)) {
            return late("resumed");
        }
        String state = live().isEmpty()
                ? " is not running, and will work when it starts."
                : failed ? " tries again." : " goes on.";
        return new Outcome(service.name() + state, true);
    }

    /** Each instance frees the source and retires the service as it ends. Where none has, that is done from here. */
    public Outcome remove() throws InterruptedException {
        Set<String> running =
                live().stream().map(status -> status.instance().id()).collect(Collectors.toSet());
        if (running.isEmpty()) {
            requireReleasable("it is not running");
        }
        control.remove();
        if (!awaitAll(status -> false)) {
            return late("stopped");
        }
        List<InstanceStatus> unfinished = heartbeats.of(service.name()).stream()
                .map(Heartbeats.Beat::status)
                .filter(status -> running.contains(status.instance().id()))
                .toList();
        if (running.isEmpty() || !unfinished.isEmpty()) {
            requireReleasable("it ended without freeing its source");
            finishRemoval();
        }
        return new Outcome(
                service.name() + " is removed. Take it out of the file, or the next run starts it again.", true);
    }

    @Override
    public void close() {
        heartbeats.close();
    }

    private void requireReleasable(String cause) {
        if (service.isProducer() && service.definition() == null) {
            throw new HeadwaterException("Cannot remove " + service.name() + " from here: " + cause
                    + ", and this server's file does not describe it. Run `headwater remove FILE " + service.name()
                    + "` with the file that does.");
        }
    }

    private void finishRemoval() throws InterruptedException {
        Service definition = service.definition();
        if (definition != null) {
            Removal.release(definition, cluster, service.id());
        }
        cluster.metadata()
                .service(service.pipeline(), service.name(), service.kind())
                .retire();
        if (!cluster.metadata().flush(PATIENCE)) {
            throw new PassingFault("Cannot retire " + service.name() + ": Kafka does not take it. Remove it again.");
        }
    }

    private boolean awaitAll(Predicate<InstanceStatus> obeyed) {
        Every limit = new Every(PATIENCE).restart();
        do {
            heartbeats.listen(LISTEN);
            if (live().stream().allMatch(obeyed)) {
                return true;
            }
        } while (!limit.due());
        return false;
    }

    private Outcome late(String participle) {
        return new Outcome(
                service.name() + " has not " + participle + " within " + PATIENCE.toSeconds()
                        + " s. The request holds, and `headwater status` shows when it has.",
                false);
    }

    private List<InstanceStatus> live() {
        return heartbeats.live(service.name()).stream()
                .map(Heartbeats.Beat::status)
                .toList();
    }
}
