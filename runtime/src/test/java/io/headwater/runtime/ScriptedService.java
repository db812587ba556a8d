package io.headwater.runtime;

import io.headwater.metadata.ServiceState;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.List;
import java.util.Queue;

/** Throws the given faults, one for each attempt, and then works. It has started once it is past the first. */
final class ScriptedService implements Service {
    private final Queue<Exception> faults;
    private int attempts;

    ScriptedService(Exception... faults) {
        this.faults = new ArrayDeque<>(List.of(faults));
    }

    @Override
    public String name() {
        return "scripted";
    }

    @Override
    public String kind() {
        return "loader";
    }

    @Override
    public void run(ServiceContext context) throws Exception {
        if (attempts++ > 0) {
            context.started(ServiceState.RUNNING);
        }
        if (!faults.isEmpty()) {
            throw faults.remove();
        }
        context.caughtUp();
        context.pause(Duration.ofMinutes(1));
    }

    @Override
    public void check(Checkup checkup) {}
}
