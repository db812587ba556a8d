package io.headwater.operations.trace;

import io.headwater.lineage.event.Occasion.Phase;
import io.headwater.lineage.graph.Health;
import io.headwater.lineage.graph.Service;
import io.headwater.lineage.graph.View;
import io.headwater.lineage.report.Json;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A service on a row's way.
 *
 * @param condition a sentence on how it is doing now
 * @param stints oldest first
 */
record Actor(Trace.Node node, String condition, List<Stint> stints) {
    /** One instance's time on a host, in microseconds since the epoch. */
    record Stint(String host, long from, long to) {}

    static Actor of(View view, Service service) {
        Health health = view.health(service);
        Health.Failure error = health.state() == Health.State.RUNNING ? null : health.lastError();
        return new Actor(
                Way.node(view, service),
                "It is " + Json.label(health.state()) + "." + (error == null ? "" : " " + error.message()),
                view.facts(service).instances().stream()
                        .map(instance -> new Stint(
                                Objects.requireNonNullElse(instance.first().host(), "unknown"),
                                instance.first().time(),
                                instance.phase() == Phase.ACTIVE ? Long.MAX_VALUE : instance.lastTime()))
                        .toList());
    }

    String name() {
        return node.name();
    }

    /** Where it ran at a time, or with null, now. If it ran nowhere, where it ran next, or else last. */
    List<String> hostsAt(@Nullable Instant time) {
        long micros = time == null ? Long.MAX_VALUE : time.toEpochMilli() * 1000;
        List<Stint> later = stints.stream().filter(stint -> stint.to >= micros).toList();
        List<String> hosts = later.stream()
                .filter(stint -> stint.from <= micros)
                .map(Stint::host)
                .distinct()
                .toList();
        if (!hosts.isEmpty() || stints.isEmpty()) {
            return hosts;
        }
        return List.of((later.isEmpty() ? stints.get(stints.size() - 1) : later.get(0)).host);
    }
}
