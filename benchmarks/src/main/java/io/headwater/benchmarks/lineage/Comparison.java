package io.headwater.benchmarks.lineage;

import io.headwater.benchmarks.MarkdownTable;
import io.headwater.benchmarks.lineage.Estate.Job;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.ExecutionException;

/** Puts catalogs, one after the other, through the same events and questions. */
final class Comparison {
    private static final int SUBJECTS = 200;
    private static final int HEARTBEATS = 50;

    /** A figure, and the time that it stands for; 0 if it is none. */
    private record Cell(String text, double cost) {}

    private final Estate estate;
    private final Duration timePerQuestion;
    private final List<String> catalogs = new ArrayList<>();
    private final Map<String, List<Cell>> rows = new LinkedHashMap<>();

    Comparison(Estate estate, Duration timePerQuestion) {
        this.estate = estate;
        this.timePerQuestion = timePerQuestion;
    }

    void run(Catalog catalog) throws IOException, InterruptedException, ExecutionException {
        catalogs.add(catalog.name());
        Instant started = Instant.now().minusSeconds(60);
        System.err.println(catalog.name());
        ingest(catalog, "Ingest into a new server", events(estate.jobs(), "START", started), 0);
        catalog.tidy();

        ask(
                catalog,
                "Search by name",
                random -> catalog.search(estate.output(1, random).name()));
        for (int depth : new int[] {2, 5}) {
            ask(
                    catalog,
                    "A dataset's lineage, depth " + depth,
                    random -> catalog.datasetLineage(estate.output(1, random), depth));
        }
        ask(catalog, "The whole graph", random -> catalog.wholeGraph(estate.output(1, random)));
        ask(
                catalog,
                "A column's upstream",
                random -> catalog.columnUpstream(estate.output(3, random), Questions.anyColumn(random)));

        // The first RUNNING of a run is news; the second is not.
        List<Job> some =
                estate.jobs().subList(0, Math.min(HEARTBEATS, estate.jobs().size()));
        catalog.api().postAll(Catalog.INGEST, events(some, "RUNNING", started.plusSeconds(10)));
        long before = catalog.storedBytes();
        catalog.api().postAll(Catalog.INGEST, events(some, "RUNNING", started.plusSeconds(20)));
        long added = (catalog.storedBytes() - before) / some.size();
        add("Stored for an unchanged `RUNNING` event", String.format(Locale.ROOT, "%,d bytes", added), 0);

        List<Job> more =
                Estate.generate("more-", Math.max(2, estate.width() / 4), 0).jobs();
        ingest(
                catalog,
                "Ingest of a quarter more",
                events(more, "START", started),
                estate.jobs().size());
    }

    private void ingest(Catalog catalog, String measure, List<String> events, int jobsBefore)
            throws InterruptedException, ExecutionException {
        long start = System.nanoTime();
        catalog.api().postAll(Catalog.INGEST, events);
        catalog.awaitVisible(jobsBefore + events.size());
        double seconds = (System.nanoTime() - start) / 1e9;
        add(measure, String.format(Locale.ROOT, "%,.0f events/s", events.size() / seconds), seconds);
    }

    /** With two catalogs, the last column says how many times as long the second takes. */
    MarkdownTable table() {
        List<String> headings = new ArrayList<>(List.of("Measure"));
        headings.addAll(catalogs);
        headings.add("Ratio");
        MarkdownTable table = new MarkdownTable(headings);
        rows.forEach((measure, cells) -> {
            List<String> row = new ArrayList<>(List.of(measure));
            cells.forEach(cell -> row.add(cell.text()));
            boolean comparable = cells.size() == 2 && cells.get(0).cost() > 0;
            row.add(
                    comparable
                            ? String.format(
                                    Locale.ROOT,
                                    "%,.0fx",
                                    cells.get(1).cost() / cells.get(0).cost())
                            : "");
            table.add(row);
        });
        return table;
    }

    private void ask(Catalog catalog, String measure, Questions questions) throws IOException {
        Latencies latencies = Latencies.measure(catalog, questions.paths(SUBJECTS), timePerQuestion);
        add(measure, latencies.text(0.5) + " (" + latencies.nodesText() + ")", latencies.percentile(0.5));
    }

    private void add(String measure, String text, double cost) {
        System.err.println("  " + measure + ": " + text);
        rows.computeIfAbsent(measure, unused -> new ArrayList<>()).add(new Cell(text, cost));
    }

    private static List<String> events(List<Job> jobs, String type, Instant time) {
        return jobs.stream().map(job -> RunEvents.of(job, type, 0, time)).toList();
    }
}
