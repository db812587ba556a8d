package io.headwater.metadata;

import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.UnaryOperator;

/**
 * Lets an app add what {@link LineageReporter} cannot see: column edges, outside tables, owners and a description. The
 * reporter publishes it; without the reporter, nothing happens. Calls only note their arguments, and are best made
 * before the app's clients are created.
 *
 * <pre>{@code
 * AppLineage lineage = AppLineage.of(properties).owners("team-payments");
 * Dataset orders = lineage.topic("orders");
 * lineage.declare(Flow.of("totals", List.of(orders), lineage.topic("totals"),
 *         List.of(ColumnEdge.computed(orders, "amount", "total", "sum(amount)"))));
 * }</pre>
 */
public final class AppLineage {
    private static final Map<List<String>, Additions> BY_SERVICE = new ConcurrentHashMap<>();

    /** What an app has added. Each change makes a new one, with the next revision. */
    record Additions(long revision, About about, SortedMap<String, Flow> flows) {
        static final Additions NONE = new Additions(0, About.NOTHING, new TreeMap<>());

        Additions with(About about, SortedMap<String, Flow> flows) {
            return new Additions(revision + 1, about, flows);
        }
    }

    private final AppSettings settings;

    private AppLineage(AppSettings settings) {
        this.settings = settings;
    }

    /** The lineage of the app that has these Kafka settings, given as a map or as {@code Properties}. */
    public static AppLineage of(Map<?, ?> kafkaSettings) {
        return new AppLineage(new AppSettings(kafkaSettings));
    }

    /** A topic of the app's own cluster. */
    public Dataset topic(String name) {
        return settings.topic(name);
    }

    /** Adds a flow, or replaces the one with its id. It takes the place of what the reporter finds between its datasets. */
    public AppLineage declare(Flow flow) {
        return change(before -> {
            SortedMap<String, Flow> flows = new TreeMap<>(before.flows());
            flows.put(flow.id(), flow);
            return before.with(before.about(), flows);
        });
    }

    public AppLineage description(String description) {
        return change(before -> before.with(before.about().withDescription(description), before.flows()));
    }

    public AppLineage owners(String... owners) {
        return change(before -> before.with(before.about().withOwners(owners), before.flows()));
    }

    public AppLineage tags(String... tags) {
        return change(before -> before.with(before.about().withTags(tags), before.flows()));
    }

    static Additions additions(String namespace, String name) {
        return BY_SERVICE.getOrDefault(List.of(namespace, name), Additions.NONE);
    }

    private AppLineage change(UnaryOperator<Additions> change) {
        BY_SERVICE.compute(
                List.of(settings.namespace(), settings.name()),
                (service, before) -> change.apply(before == null ? Additions.NONE : before));
        return this;
    }
}
