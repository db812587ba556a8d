package io.headwater.benchmarks.pipeline;

import io.headwater.benchmarks.MarkdownTable;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** The measurements so far, and their table. */
final class Results {
    private record Entry(Contender contender, Measurement measurement) {}

    private final Map<Stage, List<Entry>> stages = new EnumMap<>(Stage.class);

    /** Every stage must get the same contenders in the same order. */
    void add(Stage stage, Contender contender, Measurement measurement) {
        stages.computeIfAbsent(stage, unused -> new ArrayList<>()).add(new Entry(contender, measurement));
        System.err.println(stage.title() + ", " + contender.name() + ": " + cell(measurement));
    }

    /** Where Headwater met a peer, the ratio is the time of the stage's fastest peer over Headwater's. */
    MarkdownTable table(List<Contender> contenders) {
        boolean compared = contenders.size() > 1 && contenders.get(0) instanceof HeadwaterContender;
        List<String> headings = new ArrayList<>(List.of("Stage"));
        contenders.forEach(contender -> headings.add(contender.name()));
        if (compared) {
            headings.add("Ratio");
        }
        MarkdownTable table = new MarkdownTable(headings);
        stages.forEach((stage, entries) -> {
            List<String> cells = new ArrayList<>(List.of(stage.title()));
            entries.forEach(entry -> cells.add(cell(entry.measurement())));
            if (compared) {
                cells.add(ratio(entries));
            }
            table.add(cells);
        });
        return table;
    }

    private static String ratio(List<Entry> entries) {
        Entry peer = entries.stream()
                .skip(1)
                .min(Comparator.comparing(entry -> entry.measurement().time()))
                .orElseThrow();
        double ratio =
                peer.measurement().seconds() / entries.get(0).measurement().seconds();
        return String.format(Locale.ROOT, "%.2fx %s", ratio, peer.contender().name());
    }

    private static String cell(Measurement measurement) {
        return String.format(Locale.ROOT, "%.2f s, %d MiB", measurement.seconds(), measurement.peakBytes() >> 20);
    }
}
