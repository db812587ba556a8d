package io.headwater.lineage.report;

import io.headwater.lineage.event.Times;
import io.headwater.lineage.graph.Figures;
import io.headwater.lineage.graph.Health;
import io.headwater.lineage.graph.Health.State;
import io.headwater.lineage.graph.Node;
import io.headwater.lineage.graph.Service;
import io.headwater.lineage.graph.View;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;

/** A reason why a service needs attention. */
record Concern(Reason reason, Service service, String message) {
    static final Comparator<Concern> WORST_FIRST =
            Comparator.comparing(Concern::reason).thenComparing(Concern::service, Node.BY_NAME);

    private static final long LAGGING_MILLIS = 30_000;
    private static final long LAGGING_RECORDS = 10_000;

    enum Reason {
        FAILED,
        DOWN,
        LAGGING,
        DISAGREEING,
        FAILING_RULES
    }

    static List<Concern> about(View view, Service service) {
        Health health = view.health(service);
        List<Concern> concerns = new ArrayList<>(0);
        if (health.state() == State.FAILED) {
            concerns.add(new Concern(
                    Reason.FAILED,
                    service,
                    health.lastError() == null
                            ? "Its last run failed"
                            : health.lastError().message()));
        }
        for (Health.Instance instance : health.instances()) {
            if (instance.state() == State.DOWN) {
                String since = Times.format(instance.lastSeen() / 1_000_000 * 1_000_000);
                concerns.add(
                        new Concern(Reason.DOWN, service, "No heartbeat from " + instance.host() + " since " + since));
                break;
            }
        }
        Figures figures = health.figures();
        if (figures.lagMillis() != null && figures.lagMillis() > LAGGING_MILLIS) {
            concerns.add(new Concern(Reason.LAGGING, service, count(figures.lagMillis() / 1000) + " s behind"));
        } else if (figures.lagMillis() == null
                && figures.lagRecords() != null
                && figures.lagRecords() > LAGGING_RECORDS
                && health.state() == State.RUNNING) {
            concerns.add(new Concern(Reason.LAGGING, service, count(figures.lagRecords()) + " records behind"));
        }
        if (view.facts(service).disagreeing()) {
            concerns.add(new Concern(Reason.DISAGREEING, service, "Its live instances read or write different things"));
        }
        String failing = health.instances().isEmpty()
                ? ""
                : RuleCount.of(health.counters()).stream()
                        .filter(rule -> rule.failed() > 0)
                        .map(rule -> count(rule.failed()) + " failed \"" + rule.name() + "\"")
                        .collect(Collectors.joining(", "));
        if (!failing.isEmpty()) {
            concerns.add(new Concern(Reason.FAILING_RULES, service, failing));
        }
        return concerns;
    }

    private static String count(long number) {
        return String.format(Locale.ROOT, "%,d", number);
    }
}
