package io.headwater.operations.verify;

import io.headwater.loaders.Loader;
import io.headwater.schematypes.TableName;
import io.headwater.schematypes.TableSchema;
import java.util.List;
import java.util.stream.Stream;

/** A source's table, and a table in which a loader mirrors it. */
public final class Copy {
    final Path path;
    final Loader loader;
    final TableSchema target;

    /** Whether a repair may send single keys again, rather than the whole table. */
    final boolean resendsKeys;

    Copy(Path path, Loader loader, TableSchema target, boolean resendsKeys) {
        this.path = path;
        this.loader = loader;
        this.target = target;
        this.resendsKeys = resendsKeys;
    }

    public TableName table() {
        return path.table();
    }

    public String producer() {
        return path.producer().name();
    }

    /** In the order in which rows pass them. */
    List<String> services() {
        return Stream.of(Stream.of(producer()), path.stages().stream().map(Stage::service), Stream.of(loader.name()))
                .flatMap(names -> names)
                .toList();
    }

    @Override
    public String toString() {
        return path.producer().database().name() + ":" + table() + " -> "
                + loader.database().name() + ":" + target.name();
    }
}
