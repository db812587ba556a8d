package io.headwater.loaders;

import io.headwater.schematypes.Change;
import io.headwater.schematypes.Column;
import io.headwater.schematypes.ColumnType;
import java.util.Arrays;
import java.util.Locale;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The columns that say where a target's row came from. */
@SuppressWarnings("ImmutableEnumChecker") // Column types and these functions are immutable.
enum MetadataColumn {
    SOURCE_SYSTEM(ColumnType.TEXT, change -> change.origin().system()),
    SOURCE_TRANSACTION(ColumnType.TEXT, change -> change.origin().transaction()),
    SOURCE_POSITION(ColumnType.TEXT, change -> change.origin().position()),
    COMMIT_TIME(new ColumnType.Moment(6), change -> change.origin().commitTime()),
    READ_TIME(new ColumnType.Moment(6), change -> change.origin().readTime());

    private final Column column;
    private final Function<Change, @Nullable Object> value;

    MetadataColumn(ColumnType type, Function<Change, @Nullable Object> value) {
        String name = name().toLowerCase(Locale.ROOT);
        this.column = Column.of("__" + name, type).withId("headwater:" + name);
        this.value = value;
    }

    static @Nullable MetadataColumn withId(String id) {
        return Arrays.stream(values())
                .filter(meta -> meta.column.id().equals(id))
                .findFirst()
                .orElse(null);
    }

    Column column() {
        return column;
    }

    @Nullable
    Object valueOf(Change change) {
        return value.apply(change);
    }
}
