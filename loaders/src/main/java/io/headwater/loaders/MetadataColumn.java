package io.headwater.loaders;

import io.headwater.loaders.LoaderSettings.Mode;
import io.headwater.runtime.Stored;
import io.headwater.schematypes.Audit;
import io.headwater.schematypes.Change;
import io.headwater.schematypes.Column;
import io.headwater.schematypes.ColumnType;
import io.headwater.schematypes.Special;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The columns that a loader adds to a table, to say where a row came from and what happened to it. */
@SuppressWarnings("ImmutableEnumChecker") // Column types and these functions are immutable.
enum MetadataColumn {
    /** The key of an audit table. Its writer numbers the rows. */
    SEQUENCE(ColumnType.BIGINT, change -> null),
    CHANGE_TYPE(ColumnType.varchar(1), change -> change.type().code()),
    UNAVAILABLE(ColumnType.TEXT, MetadataColumn::unavailable),
    SOURCE_SYSTEM(ColumnType.TEXT, change -> change.origin().system()),
    SOURCE_TRANSACTION(ColumnType.TEXT, change -> change.origin().transaction()),
    SOURCE_POSITION(ColumnType.TEXT, change -> change.origin().position()),
    COMMIT_TIME(new ColumnType.Moment(6), change -> change.origin().commitTime()),
    READ_TIME(new ColumnType.Moment(6), change -> change.origin().readTime()),
    LOAD_TIME(new ColumnType.Moment(6), change -> Instant.ofEpochMilli(System.currentTimeMillis())),
    QUALITY(ColumnType.SMALLINT, MetadataColumn::quality),
    VERDICTS(ColumnType.JSON, MetadataColumn::verdicts);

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

    boolean isWantedBy(LoaderSettings settings) {
        return switch (this) {
            case SEQUENCE, CHANGE_TYPE -> settings.mode() == Mode.AUDIT;
            case UNAVAILABLE ->
                settings.mode() == Mode.AUDIT || (settings.mode() == Mode.APPEND && settings.metadataColumns());
            case SOURCE_SYSTEM -> settings.metadataColumns() || settings.manySources();
            case QUALITY, VERDICTS -> settings.auditColumns();
            default -> settings.metadataColumns();
        };
    }

    boolean isShortText() {
        return this == SOURCE_SYSTEM || this == SOURCE_TRANSACTION || this == SOURCE_POSITION;
    }

    Column column() {
        return column;
    }

    @Nullable
    Object valueOf(Change change) {
        return value.apply(change);
    }

    private static @Nullable String unavailable(Change change) {
        List<String> names = new ArrayList<>(0);
        for (int i = 0; i < change.row().length; i++) {
            if (Special.isUnavailable(change.row()[i])) {
                names.add(change.schema().columns().get(i).name());
            }
        }
        return names.isEmpty() ? null : String.join(", ", names);
    }

    private static @Nullable Long quality(Change change) {
        Audit audit = change.audit();
        return audit == null ? null : Long.valueOf(audit.quality());
    }

    private static @Nullable String verdicts(Change change) {
        Audit audit = change.audit();
        return audit == null
                ? null
                : audit.verdicts().stream()
                        .map(verdict -> Stored.tree(verdict).toString())
                        .collect(Collectors.joining(",", "[", "]"));
    }
}
