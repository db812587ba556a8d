package io.headwater.lineage.graph;

import io.headwater.metadata.InstanceStatus;
import io.headwater.metadata.InstanceStatus.Traffic;
import io.headwater.metadata.Lag;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The rate and lag on each edge of one service, now. */
public final class EdgeFigures {
    private final Map<Dataset, Figures> reads;
    private final Map<Dataset, Figures> writes;

    public EdgeFigures(View view, Service service) {
        Health health = view.health(service);
        List<Map<String, Traffic>> read = new ArrayList<>();
        List<Map<String, Traffic>> written = new ArrayList<>();
        for (Health.Instance instance : health.instances()) {
            InstanceStatus status = instance.status();
            // Each paused instance counts all that waits.
            if (status != null && instance.live() && (instance.state() != Health.State.PAUSED || read.isEmpty())) {
                read.add(status.reads());
                written.add(status.writes());
            }
        }
        if (service.pulse != null && service.pulse.hasMembers != null) {
            read.add(service.pulse.groupReads);
        }
        Figures whole = health.figures();
        Wiring wiring = view.wiring(service);
        reads = side(wiring.inputs(), read, whole);
        writes = side(wiring.outputs(), written, new Figures(whole.timeMillis(), whole.rate(), null, null));
    }

    public Figures of(Dataset dataset, boolean read) {
        return (read ? reads : writes).getOrDefault(dataset, Figures.NONE);
    }

    /** The figures of the whole service fill the gaps of an edge that has no other beside it. */
    private static Map<Dataset, Figures> side(
            Set<Dataset> datasets, List<Map<String, Traffic>> reports, Figures whole) {
        if (reports.isEmpty()) {
            return Map.of();
        }
        Map<String, Integer> namesakes = new HashMap<>();
        datasets.forEach(dataset -> names(dataset).forEach(name -> namesakes.merge(name, 1, Integer::sum)));
        Figures fallback = datasets.size() == 1 ? whole : Figures.NONE;
        Map<Dataset, Figures> figures = new HashMap<>();
        for (Dataset dataset : datasets) {
            List<Traffic> parts = names(dataset).stream()
                    .filter(name -> namesakes.getOrDefault(name, 0) == 1)
                    .flatMap(name -> reports.stream().map(report -> report.get(name)))
                    .filter(Objects::nonNull)
                    .toList();
            figures.put(dataset, parts.isEmpty() ? fallback : sum(whole.timeMillis(), parts, fallback.rate()));
        }
        return figures;
    }

    private static List<String> names(Dataset dataset) {
        return dataset.spellings.stream().map(Spelling::name).distinct().toList();
    }

    private static Figures sum(long timeMillis, List<Traffic> parts, @Nullable Double otherRate) {
        Lag lag = Lag.total(parts.stream()
                .map(part -> new Lag(part.lagRows(), part.lagMillis()))
                .toList());
        Double rate = parts.stream()
                .map(Traffic::rowsPerSecond)
                .filter(Objects::nonNull)
                .reduce(Double::sum)
                .orElse(otherRate);
        return new Figures(timeMillis, rate, lag.rows(), lag.millis());
    }
}
