package io.headwater.producers.oracle;

import io.headwater.producers.Moment;
import io.headwater.schematypes.TableName;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** What is read from the redo log, in the order of its commits. */
sealed interface LogEvent {
    /**
     * Debezium's offset: where it goes on without losing or repeating a transaction.
     *
     * @param restart the SCN before the start of the oldest open transaction
     * @param commits the last commit that has been given of each redo thread, as Debezium spells that
     */
    record Offset(long restart, @Nullable String commits) {}

    /**
     * One change of a committed transaction.
     *
     * @param sql LogMiner's SQL_REDO
     * @param numbered whether the table has been altered since, so that LogMiner knows its columns by number alone
     */
    record Row(TableName table, String sql, boolean numbered, Moment moment) implements LogEvent {}

    /** Follows the rows of a transaction. */
    record Commit(String transaction, Offset offset) implements LogEvent {}

    /** A statement that names a table. The same one may come more than once. */
    record Statement(TableName table, String sql, Moment moment) implements LogEvent {}

    /** Every transaction that committed up to this SCN has been given. */
    record Level(long scn, Offset offset, @Nullable Instant time) implements LogEvent {}
}
