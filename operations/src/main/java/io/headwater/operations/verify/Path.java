package io.headwater.operations.verify;

import io.headwater.producers.Producer;
import io.headwater.producers.SourceTable;
import io.headwater.schematypes.TableName;
import io.headwater.schematypes.TableSchema;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The way from a source's table, through any rule services, to one topic. */
record Path(Producer producer, SourceTable source, List<Stage> stages) {
    Path then(Stage stage) {
        return new Path(
                producer,
                source,
                Stream.concat(stages.stream(), Stream.of(stage)).toList());
    }

    TableName table() {
        return source.shape().source().name();
    }

    TableSchema schema() {
        return stages.isEmpty() ? source.shape().output() : last().schema();
    }

    /** The topic's columns whose values cannot be computed again. */
    Set<String> unrepeatable() {
        return stages.isEmpty() ? Set.of() : last().unrepeatable();
    }

    /** What the topic should hold for a row of the source; null if nothing. */
    @Nullable
    Object @Nullable [] expected(@Nullable Object[] sourceRow) {
        @Nullable
        Object[] row = source.shape().keeps(sourceRow) ? source.shape().project(sourceRow) : null;
        for (int i = 0; row != null && i < stages.size(); i++) {
            row = stages.get(i).apply(row);
        }
        return row;
    }

    private Stage last() {
        return stages.get(stages.size() - 1);
    }
}
