package io.headwater.producers.polling;

import io.headwater.databases.Database;
import io.headwater.metadata.Column;
import io.headwater.metadata.ColumnEdge;
import io.headwater.metadata.Dataset;
import io.headwater.metadata.Flow;
import io.headwater.producers.Provenance;
import io.headwater.producers.polling.QueryReading.Use;
import io.headwater.producers.polling.QueryReading.Value;
import io.headwater.schematypes.TableSchema;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** The lineage of a view or query, down to its base tables. Of one that cannot be followed, no column edge is claimed. */
final class QueryProvenance implements Provenance {
    private final Database database;
    private final QueryReading reading;
    private final List<Value> values;

    QueryProvenance(Database database, Relations relations, String sql) throws SQLException {
        this.database = database;
        this.reading = new QueryReading(relations);
        this.values = reading.read(sql);
    }

    @Override
    public Flow flow(TableSchema table, Dataset topic, Map<String, String> deciding) {
        String id = table.name().toString();
        List<Dataset> inputs = (reading.tables().isEmpty() ? List.of(table) : reading.tables())
                .stream().map(base -> Provenance.dataset(database, base)).toList();
        if (values.size() != table.columns().size()) {
            return Flow.opaque(id, inputs, topic);
        }
        List<ColumnEdge> edges = new ArrayList<>();
        for (Column column : topic.columns()) {
            Value value = values.get(table.indexOfName(column.name()));
            String expression = value.expression();
            for (Use use : value.uses()) {
                edges.add(
                        expression == null
                                ? ColumnEdge.copied(dataset(use), use.column(), column.name())
                                : ColumnEdge.computed(dataset(use), use.column(), column.name(), expression));
            }
        }
        reading.conditions()
                .forEach((use, condition) -> edges.add(ColumnEdge.filters(dataset(use), use.column(), condition)));
        deciding.forEach((column, condition) -> values.get(table.indexOfName(column))
                .uses()
                .forEach(use -> edges.add(ColumnEdge.filters(dataset(use), use.column(), condition))));
        return Flow.of(id, inputs, topic, edges);
    }

    private Dataset dataset(Use use) {
        return Provenance.dataset(database, use.table());
    }
}
