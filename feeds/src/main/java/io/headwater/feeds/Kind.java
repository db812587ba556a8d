package io.headwater.feeds;

import io.headwater.schematypes.ChangeType;
import java.util.Locale;

/** The kinds of record that a feed sends. The name of each but the first is its {@code op_type}. */
enum Kind {
    SCHEMA,
    STREAM_METADATA,
    OBJECT_METADATA,
    INSERT,
    UPDATE,
    DELETE,
    UPSERT,
    TRUNCATE,
    DDL,
    COMMIT,
    ERROR;

    static Kind of(ChangeType type) {
        return switch (type) {
            case INSERT -> INSERT;
            case UPDATE -> UPDATE;
            case DELETE -> DELETE;
            case READ -> UPSERT;
            case TRUNCATE -> TRUNCATE;
            case COMMIT -> COMMIT;
            case SCHEMA, SNAPSHOT_START, SNAPSHOT_END -> OBJECT_METADATA;
        };
    }

    String label() {
        return name().toLowerCase(Locale.ROOT);
    }

    /** Its {@code type} in CloudEvents. */
    String eventType() {
        return "io.headwater.feed." + label();
    }
}
