package io.headwater.benchmarks.lineage;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Random;
import java.util.Set;
import java.util.TreeSet;

/**
 * A seeded estate in layers, upstream first: 2W tables, W producers, 2W topics, W joins, W topics, W joins, W topics, W
 * loaders, 2W tables. A join takes its own upstream topic and another, one time in ten from outside its domain of 25.
 */
record Estate(List<Job> jobs) {
    static final int COLUMNS = 20;

    private static final int DOMAIN = 25;
    private static final List<String> TYPES = List.of("BIGINT", "VARCHAR", "DECIMAL", "TIMESTAMP");

    /** A dataset. */
    record Ref(String scheme, String host, int port, String name) {
        String namespace() {
            return scheme + "://" + host + ":" + port;
        }
    }

    record Feed(List<Ref> inputs, Ref output) {
        /** Every fifth column derives from all inputs, the others from one. */
        List<Ref> sourcesOf(int column) {
            return column % 5 == 0 ? inputs : List.of(inputs.get(column % inputs.size()));
        }
    }

    record Job(String namespace, String name, List<Feed> feeds) {
        List<Ref> inputs() {
            return feeds.stream()
                    .flatMap(feed -> feed.inputs().stream())
                    .distinct()
                    .toList();
        }
    }

    /** An estate of 4 × {@code width} jobs and 8 × {@code width} datasets, whose names all hold {@code prefix}. */
    static Estate generate(String prefix, int width, long seed) {
        Names names = new Names(prefix);
        Random random = new Random(seed);
        List<Job> jobs = new ArrayList<>();
        for (int i = 0; i < width; i++) {
            jobs.add(names.job(
                    "producer",
                    i,
                    new Feed(List.of(names.source(i, "a")), names.topic("raw", i, "a")),
                    new Feed(List.of(names.source(i, "b")), names.topic("raw", i, "b"))));
        }
        for (int i = 0; i < width; i++) {
            List<Ref> inputs = List.of(names.topic("raw", i, "a"), names.topic("raw", peer(i, width, random), "b"));
            jobs.add(names.job("enrich", i, new Feed(inputs, names.topic("enriched", i, ""))));
        }
        for (int i = 0; i < width; i++) {
            List<Ref> inputs =
                    List.of(names.topic("enriched", i, ""), names.topic("enriched", peer(i, width, random), ""));
            jobs.add(names.job("aggregate", i, new Feed(inputs, names.topic("mart", i, ""))));
        }
        for (int i = 0; i < width; i++) {
            List<Ref> mart = List.of(names.topic("mart", i, ""));
            jobs.add(
                    names.job("loader", i, new Feed(mart, names.target(i, "a")), new Feed(mart, names.target(i, "b"))));
        }
        return new Estate(jobs);
    }

    static String column(int index) {
        return (index < 10 ? "col_0" : "col_") + index;
    }

    static String type(int column) {
        return TYPES.get(column % TYPES.size());
    }

    /** How catalogs' edges are written for comparing them; a column is {@code dataset#column}. */
    static String edge(String from, String to) {
        return from + " > " + to;
    }

    int width() {
        return jobs.size() / 4;
    }

    /** Any output of one of the four layers of jobs, counted from 0. */
    Ref output(int layer, Random random) {
        return jobs.get(layer * width() + random.nextInt(width()))
                .feeds()
                .get(0)
                .output();
    }

    /** Any source table. */
    Ref source(Random random) {
        return jobs.get(random.nextInt(width())).inputs().get(0);
    }

    /** The edges that a catalog must draw: between datasets and jobs, and between columns. */
    Set<String> edges() {
        Set<String> edges = new TreeSet<>();
        for (Job job : jobs) {
            for (Feed feed : job.feeds()) {
                feed.inputs().forEach(input -> edges.add(edge(input.name(), job.name())));
                edges.add(edge(job.name(), feed.output().name()));
                for (int c = 0; c < COLUMNS; c++) {
                    for (Ref source : feed.sourcesOf(c)) {
                        edges.add(edge(
                                source.name() + "#" + column(c), feed.output().name() + "#" + column(c)));
                    }
                }
            }
        }
        return edges;
    }

    private static int peer(int own, int width, Random random) {
        int first = own / DOMAIN * DOMAIN;
        int size = Math.min(DOMAIN, width - first);
        boolean anywhere = random.nextInt(10) == 0 || size < 2;
        int peer;
        do {
            peer = anywhere ? random.nextInt(width) : first + random.nextInt(size);
        } while (peer == own);
        return peer;
    }

    private record Names(String prefix) {
        Job job(String kind, int i, Feed... feeds) {
            return new Job(domain(i), prefix + kind + "-" + number(i), List.of(feeds));
        }

        Ref source(int i, String suffix) {
            return new Ref("postgres", domain(i) + ".example", 5432, prefix + "app.public.src_" + number(i) + suffix);
        }

        Ref topic(String stage, int i, String suffix) {
            return new Ref("kafka", "broker.example", 9092, domain(i) + "." + stage + ".t" + number(i) + suffix);
        }

        Ref target(int i, String suffix) {
            return new Ref("mysql", "dwh.example", 3306, domain(i) + ".tgt_" + number(i) + suffix);
        }

        private String domain(int i) {
            return String.format(Locale.ROOT, "%sd%03d", prefix, i / DOMAIN);
        }

        private static String number(int i) {
            return String.format(Locale.ROOT, "%05d", i);
        }
    }
}
