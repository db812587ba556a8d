package io.headwater.benchmarks.lineage;

import io.headwater.benchmarks.Api;
import io.headwater.benchmarks.MarkdownTable;
import io.headwater.benchmarks.lineage.Estate.Feed;
import io.headwater.benchmarks.lineage.Estate.Job;
import io.headwater.benchmarks.lineage.Estate.Ref;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Headwater alone on a large estate: questions while new runs rewire it, and a restart. */
final class LargeEstate {
    private static final String NO_HIT = "Search with no hit of the kind asked for";
    private static final int BATCH = 100;
    private static final int SUBJECTS = 500;
    private static final int EVENTS_A_SECOND = 50;
    private static final int HUBS = 20;
    private static final int TABLES_OF_A_HUB = 100;

    private LargeEstate() {}

    /** Sends an estate through the batch route, and returns the seconds that this took once the events were made. */
    static double fill(Api api, Estate estate) throws InterruptedException, ExecutionException {
        Instant started = Instant.now().minusSeconds(60);
        List<String> batches = new ArrayList<>();
        for (int from = 0; from < estate.jobs().size(); from += BATCH) {
            batches.add(estate
                    .jobs()
                    .subList(from, Math.min(from + BATCH, estate.jobs().size()))
                    .stream()
                    .map(job -> RunEvents.of(job, "START", 0, started))
                    .collect(Collectors.joining(",", "[", "]")));
        }
        long start = System.nanoTime();
        api.postAll(Catalog.INGEST + "/batch", batches);
        return (System.nanoTime() - start) / 1e9;
    }

    static String run(Headwater server, int width, long seed, Duration timePerQuestion)
            throws IOException, InterruptedException, ExecutionException {
        Estate estate = Estate.generate("", width, seed);
        System.err.println("Large estate: ingest");
        double seconds = fill(server.api(), estate);
        long acknowledged = System.nanoTime();
        server.awaitVisible(estate.jobs().size());
        seconds += (System.nanoTime() - acknowledged) / 1e9;

        Estate hubs = hubs(estate, new Random(seed));
        fill(server.api(), hubs);

        System.err.println("Large estate: questions");
        Map<String, List<String>> questions = new LinkedHashMap<>();
        for (Map.Entry<String, Questions> kind : questions(server, estate, hubs).entrySet()) {
            questions.put(kind.getKey(), kind.getValue().paths(SUBJECTS));
        }
        MarkdownTable table = new MarkdownTable(List.of("Question", "Nodes", "Median", "p99", "Asked"));
        Estate rewired = Estate.generate("", width, seed + 1);
        AtomicInteger sent = new AtomicInteger();
        ScheduledExecutorService emitter = Executors.newSingleThreadScheduledExecutor();
        Random random = new Random(seed);
        long start = System.nanoTime();
        Future<?> arriving = emitter.scheduleAtFixedRate(
                () -> newRun(server, rewired.jobs().get(random.nextInt(4 * width)), sent.incrementAndGet()),
                0,
                1000 / EVENTS_A_SECOND,
                TimeUnit.MILLISECONDS);
        try {
            for (Map.Entry<String, List<String>> kind : questions.entrySet()) {
                Latencies times = Latencies.measure(
                        server, kind.getValue(), timePerQuestion, kind.getKey().equals(NO_HIT));
                table.add(List.of(
                        kind.getKey(),
                        times.nodesText(),
                        times.text(0.5),
                        times.text(0.99),
                        String.valueOf(times.millis().size())));
            }
            if (arriving.isDone()) {
                arriving.get();
            }
        } finally {
            emitter.shutdownNow();
        }
        double rate = sent.get() / ((System.nanoTime() - start) / 1e9);
        long peak = server.peakBytes();
        System.err.println(table + "Large estate: restart");
        Duration restart = server.restart(estate);
        return table
                + String.format(
                        Locale.ROOT,
                        "%n%,d jobs and %,d datasets, with %.0f events/s arriving. Ingest in batches of %d: %,.0f events/s."
                                + " Ready %.1f s after a restart. Peak resident memory: %,d MiB.%n",
                        4 * width,
                        8 * width,
                        rate,
                        BATCH,
                        4 * width / seconds,
                        restart.toMillis() / 1e3,
                        peak >> 20);
    }

    /** Jobs that each copy one table into many of the estate's sources, so that a walk from it runs into its limit. */
    private static Estate hubs(Estate estate, Random random) {
        List<Job> jobs = new ArrayList<>();
        for (int i = 0; i < HUBS; i++) {
            List<Ref> hub = List.of(new Ref("postgres", "hubs.example", 5432, "hubs.public.hub_" + i));
            List<Feed> feeds = Stream.generate(() -> estate.source(random))
                    .limit(TABLES_OF_A_HUB)
                    .distinct()
                    .map(source -> new Feed(hub, source))
                    .toList();
            jobs.add(new Job("hubs", "spread-" + i, feeds));
        }
        return new Estate(jobs);
    }

    private static Map<String, Questions> questions(Headwater server, Estate estate, Estate hubs) {
        Map<String, Questions> questions = new LinkedHashMap<>();
        questions.put(
                "Search for a name",
                random -> server.search(estate.output(1, random).name()));
        questions.put(
                "Search for part of a name",
                random -> server.search(estate.output(2, random).name().replaceFirst(".*\\.t0?", "")));
        questions.put("Search for a column", random -> server.search(Questions.anyColumn(random)));
        questions.put(
                "Search for a column, in topics", random -> server.search(Questions.anyColumn(random)) + "&kind=topic");
        questions.put(
                NO_HIT,
                random -> server.search(random.nextBoolean() ? Questions.anyColumn(random) : ".t0") + "&kind=service");
        questions.put("The overview", random -> "/api/v1/overview");
        Questions hub = random ->
                server.lineage(hubs.jobs().get(random.nextInt(HUBS)).inputs().get(0));
        questions.put("A hub's lineage", hub);
        questions.put(
                "A hub's column's downstream",
                random -> hub.path(random) + "direction=downstream&column=" + Questions.anyColumn(random));
        questions.put("A dataset's lineage", random -> server.lineage(estate.output(1, random)));
        questions.put(
                "A column's upstream",
                random -> server.columnUpstream(estate.output(3, random), Questions.anyColumn(random)));
        questions.put(
                "A column's downstream",
                random -> server.lineage(estate.source(random)) + "direction=downstream&column="
                        + Questions.anyColumn(random));
        questions.put(
                "A pipeline's graph",
                random -> "/api/v1/graph?pipeline="
                        + estate.jobs().get(random.nextInt(estate.width())).namespace());
        return questions;
    }

    private static void newRun(Headwater server, Job job, int run) {
        try {
            server.api().post(Catalog.INGEST, RunEvents.of(job, "START", run, Instant.now()));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
