package io.headwater.benchmarks.lineage;

import io.headwater.benchmarks.lineage.Estate.Feed;
import io.headwater.benchmarks.lineage.Estate.Job;
import io.headwater.benchmarks.lineage.Estate.Ref;
import io.headwater.metadata.Column;
import io.headwater.metadata.ColumnEdge;
import io.headwater.metadata.Dataset;
import io.headwater.metadata.Flow;
import io.headwater.metadata.MetadataPublisher;
import io.headwater.metadata.MetadataTopics;
import io.headwater.metadata.ServiceReport;
import io.headwater.testing.TestKafka;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.IntStream;
import org.awaitility.Awaitility;

/** What Headwater's own services publish for a small estate: each starts, runs DDL, stops and starts again. */
record OwnEvents(Estate estate, List<String> events) {
    private static final Duration PATIENCE = Duration.ofSeconds(30);

    static OwnEvents publish(long seed) throws InterruptedException {
        Estate estate = Estate.generate("own-", 2, seed);
        try (TestKafka kafka = new TestKafka(Map.of());
                MetadataPublisher publisher = new MetadataPublisher(kafka.settings())) {
            List<ServiceReport> firstRuns = new ArrayList<>();
            for (Job job : estate.jobs()) {
                ServiceReport report = start(publisher, job);
                report.ranDdl(dataset(job.feeds().get(0).output()), "CREATE TABLE t (col_00 bigint)");
                firstRuns.add(report);
            }
            firstRuns.forEach(ServiceReport::close);
            boolean stored = publisher.flush(PATIENCE);
            estate.jobs().forEach(job -> start(publisher, job));
            if (!stored || !publisher.flush(PATIENCE)) {
                throw new IllegalStateException("The events did not reach Kafka");
            }
            return new OwnEvents(
                    estate,
                    kafka.records(MetadataTopics.METADATA).stream()
                            .map(record -> new String(record.value(), StandardCharsets.UTF_8))
                            .toList());
        }
    }

    /** Sends the events in their order, and fails unless the catalog then draws exactly the estate's edges. */
    void check(Catalog catalog) throws IOException {
        for (String event : events) {
            catalog.api().post(Catalog.INGEST, event);
        }
        Awaitility.await()
                .pollInSameThread()
                .atMost(PATIENCE)
                .ignoreExceptions()
                .untilAsserted(() -> requireEdges(catalog, estate));
    }

    static void requireEdges(Catalog catalog, Estate estate) throws IOException {
        Set<String> missing = estate.edges();
        Set<String> extra = new TreeSet<>(catalog.edges(estate));
        extra.removeIf(missing::remove);
        if (!missing.isEmpty() || !extra.isEmpty()) {
            throw new AssertionError(catalog.name() + " misses " + missing.size() + " edges, such as "
                    + missing.stream().limit(5).toList() + ", and adds " + extra.size() + ", such as "
                    + extra.stream().limit(5).toList());
        }
    }

    private static ServiceReport start(MetadataPublisher publisher, Job job) {
        ServiceReport report = publisher.service(job.namespace(), job.name(), "rules");
        for (Feed feed : job.feeds()) {
            List<ColumnEdge> edges = new ArrayList<>();
            for (int c = 0; c < Estate.COLUMNS; c++) {
                for (Ref source : feed.sourcesOf(c)) {
                    edges.add(ColumnEdge.copied(dataset(source), Estate.column(c), Estate.column(c)));
                }
            }
            List<Dataset> inputs =
                    feed.inputs().stream().map(OwnEvents::dataset).toList();
            report.declare(Flow.of(feed.output().name(), inputs, dataset(feed.output()), edges));
        }
        report.complete();
        return report;
    }

    private static Dataset dataset(Ref ref) {
        Dataset dataset = ref.scheme().equals("kafka")
                ? Dataset.topic(ref.host() + ":" + ref.port(), null, ref.name())
                : Dataset.table(ref.scheme(), ref.host(), ref.port(), ref.name());
        return dataset.withColumns(IntStream.range(0, Estate.COLUMNS)
                .mapToObj(c -> Column.of(Estate.column(c), Estate.type(c)))
                .toList());
    }
}
