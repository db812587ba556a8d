package io.headwater.loaders;

import io.headwater.databases.Address;
import io.headwater.databases.Database;
import io.headwater.metadata.ColumnEdge;
import io.headwater.metadata.Dataset;
import io.headwater.metadata.Flow;
import io.headwater.runtime.Cluster;
import io.headwater.runtime.Every;
import io.headwater.runtime.ServiceContext;
import io.headwater.schematypes.Column;
import io.headwater.schematypes.TableName;
import io.headwater.schematypes.TableSchema;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/** What the loading of one topic tells the log and lineage. */
final class LoadReport {
    private final ServiceContext context;
    private final Database database;
    private final String topic;
    private final Every progress = new Every(Duration.ofSeconds(5)).restart();
    private long rowsOfSnapshot;

    LoadReport(ServiceContext context, Database database, String topic) {
        this.context = context;
        this.database = database;
        this.topic = topic;
    }

    void declare(TableSchema source, TableSchema table) {
        Dataset input = context.cluster().dataset(topic, source);
        List<ColumnEdge> edges = new ArrayList<>();
        for (Column column : source.columns()) {
            Column target = table.withId(column.id());
            if (target != null) {
                edges.add(ColumnEdge.copied(input, column.name(), target.name()));
            }
        }
        context.report()
                .declare(
                        Flow.of(topic, List.of(input), dataset(table.name()).withColumns(Cluster.columns(table)), edges)
                                .withProperty("mode", "mirror")
                                .withProperty("on-drop-column", "drop"));
    }

    void ran(TableName table, String sql) {
        context.log().info(sql.startsWith("CREATE TABLE") ? "Created " + table + " for " + topic + "." : sql);
        context.report().ranDdl(dataset(table), sql);
    }

    void wrote(TableName table, long records, boolean inSnapshot) {
        context.report().addRows(records);
        rowsOfSnapshot += records;
        if (inSnapshot && progress.due()) {
            context.log().info(String.format(Locale.ROOT, "Loading %s: %,d records so far.", table, rowsOfSnapshot));
        }
    }

    void snapshotStarted() {
        rowsOfSnapshot = 0;
        progress.restart();
    }

    void snapshotEnded(TableName table, long removed) {
        context.log()
                .info(
                        "Loaded the snapshot of {}{}.",
                        table,
                        removed == 0 ? "" : ", and removed " + removed + " rows that the source no longer has");
    }

    private Dataset dataset(TableName table) {
        Address address = database.address();
        return Dataset.table(address.scheme(), address.host(), address.port(), database.qualified(table));
    }
}
