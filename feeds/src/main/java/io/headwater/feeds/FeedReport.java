package io.headwater.feeds;

import io.headwater.metadata.ColumnEdge;
import io.headwater.metadata.Dataset;
import io.headwater.metadata.Flow;
import io.headwater.metadata.ServiceReport;
import io.headwater.metadata.ServiceState;
import io.headwater.runtime.Cluster;
import io.headwater.runtime.Faults;
import io.headwater.schematypes.TableName;
import io.headwater.schematypes.TableSchema;
import io.headwater.wire.SharedTopics;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.atomic.LongAdder;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** What a feed tells lineage: a flow for each table, into a dataset that is the same on every server. */
final class FeedReport {
    private static final Logger LOG = LoggerFactory.getLogger(FeedReport.class);

    private final Cluster cluster;
    private final String pipeline;
    private final Feed feed;
    private final ServiceReport report;
    private @Nullable Map<String, TableSchema> declared;
    private @Nullable String logged;
    private boolean ended;

    FeedReport(Cluster cluster, String pipeline, Feed feed) {
        this.cluster = cluster;
        this.pipeline = pipeline;
        this.feed = feed;
        this.report = cluster.metadata().service(pipeline, feed.name(), "feed");
    }

    /** Takes each table's schema by its topic, or its part of a shared one. */
    synchronized void declare(Map<String, TableSchema> tables) {
        if (!ended && !tables.equals(declared)) {
            tables.forEach((input, table) -> report.declare(flow(input, table)));
            report.flows().stream()
                    .map(Flow::id)
                    .filter(id -> !tables.containsKey(id))
                    .forEach(report::withdraw);
            report.complete();
            declared = tables;
        }
        report.state(ServiceState.RUNNING);
        logged = null;
    }

    /** Counts one record of a table each time it is run. */
    Runnable meter(String topic, boolean shared, TableName table) {
        LongAdder from = report.rowsFrom(shared ? SharedTopics.part(topic, table) : topic);
        LongAdder to = report.rowsTo(output(table).name());
        return () -> {
            report.addRows(1);
            from.increment();
            to.increment();
        };
    }

    void connected() {
        report.counter("connections").increment();
    }

    synchronized void failed(RuntimeException fault) {
        String message = Faults.describe(fault);
        if (!ended && !message.equals(logged)) {
            LOG.warn("Cannot serve {}: {}", feed.name(), message, Faults.foreseen(fault) ? null : fault);
            logged = message;
            report.failed(message);
        }
    }

    /** Takes the feed out of the graph. */
    synchronized void retire() {
        ended = true;
        report.retire();
    }

    synchronized void close() {
        ended = true;
        report.close();
    }

    private Flow flow(String name, TableSchema table) {
        Dataset input = cluster.dataset(name, table);
        Flow copy = Flow.copy(name, input, output(table.name()).withColumns(input.columns()));
        List<ColumnEdge> edges = new ArrayList<>(copy.edges());
        // Which rows pass is shown to all who may read lineage; the values that decide it are row data.
        new RowFilter(feed, table)
                .columns(table)
                .forEach(column -> edges.add(ColumnEdge.filters(input, column, column + " IN (...)")));
        return Flow.of(name, copy.inputs(), Objects.requireNonNull(copy.output()), edges);
    }

    private Dataset output(TableName table) {
        return Dataset.of("feed", pipeline, 0, feed.name() + "/" + table);
    }
}
