package io.headwater.lineage.observe;

import io.headwater.lineage.event.Event;
import io.headwater.lineage.event.Occasion;
import io.headwater.lineage.event.Occasion.Phase;
import io.headwater.lineage.event.Statement;
import io.headwater.lineage.event.Times;
import io.headwater.lineage.graph.Service;
import io.headwater.lineage.graph.ServiceFacts;
import io.headwater.lineage.graph.View;
import io.headwater.metadata.InstanceStatus;
import io.headwater.metadata.ServiceState;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Notes when an instance's heartbeats cease or resume. Heartbeats leave no history, but which instances were live
 * decides which edges held, so the change is stored, dated by the heartbeat and thus the same on every server. An
 * instance that has handed its work over sees no more schema changes, so what it once declared ceases to count too.
 */
public final class Liveness {
    /** How long an instance may be silent after an event, before its first heartbeat or its last event is overdue. */
    private static final long GRACE = Times.ofMillis(20_000);

    private Liveness() {}

    public static List<Event> changes(View view) {
        List<Event> changes = new ArrayList<>();
        for (Service service : view.servicesWithInstances()) {
            for (ServiceFacts.Instance instance : view.facts(service).instances()) {
                Occasion change = instance.phase().isFinal() ? null : change(view, service, instance);
                if (change != null) {
                    Statement.Job job = Statement.Job.named(service.namespace(), service.name());
                    changes.add(new Event(change, Statement.of(Statement.Says.PRESENCE, job, List.of())));
                }
            }
        }
        return changes;
    }

    private static @Nullable Occasion change(View view, Service service, ServiceFacts.Instance instance) {
        String run = instance.first().run();
        InstanceStatus status = view.status(service, run);
        long heard = status == null ? Long.MIN_VALUE : Times.ofMillis(status.time());
        if (status != null && status.liveAt(view.nowMillis())) {
            boolean rests = status.state() == ServiceState.STANDBY || status.state() == ServiceState.PAUSED;
            Phase phase = rests ? Phase.LOST : Phase.ACTIVE;
            return instance.phase() != phase && heard > instance.lastTime() ? Occasion.of(heard, run, phase) : null;
        }
        long last = Math.max(heard, instance.lastTime());
        boolean overdue = (status != null && status.heartbeatMillis() > 0 && heard >= instance.lastTime())
                || Times.ofMillis(view.nowMillis()) - last > GRACE;
        return instance.phase() == Phase.ACTIVE && overdue ? Occasion.of(last + 1, run, Phase.LOST) : null;
    }
}
