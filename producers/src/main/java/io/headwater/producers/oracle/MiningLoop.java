package io.headwater.producers.oracle;

import io.debezium.connector.oracle.OracleOffsetContext;
import io.debezium.connector.oracle.Scn;
import io.debezium.connector.oracle.SourceInfo;
import io.debezium.connector.oracle.logminer.LogFileNotFoundException;
import io.debezium.connector.oracle.logminer.buffered.BufferedLogMinerStreamingChangeEventSource;
import io.debezium.connector.oracle.logminer.events.EventType;
import io.debezium.connector.oracle.logminer.events.LogMinerEventRow;
import io.debezium.connector.oracle.logminer.events.RedoSqlDmlEvent;
import io.debezium.pipeline.ErrorHandler;
import io.debezium.relational.TableId;
import io.debezium.util.Clock;
import io.headwater.producers.Moment;
import io.headwater.producers.oracle.LogEvent.Offset;
import io.headwater.schematypes.TableName;
import java.sql.SQLException;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Debezium's LogMiner reader. It chooses the log files, runs the sessions, holds open transactions and drops what is
 * rolled back. It is given no table's definition and converts no value: a change passes through it as its SQL_REDO.
 */
final class MiningLoop extends BufferedLogMinerStreamingChangeEventSource {
    /** Leads a statement whose columns have numbers for names. */
    static final String NUMBERED = "#";

    /** What LogMiner gives where it does not know a row's address. */
    static final String NO_ROW_ID = "AAAAAAAAAAAAAAAAAA";

    /** Ends the id of a transaction whose start LogMiner has not seen. */
    private static final String NO_SEQUENCE = "ffffffff";

    private static final Object[] NO_VALUES = {};

    private final Miner.Scope scope;
    private final Dispatcher dispatcher;
    private final Map<String, Overflow> overflows = new HashMap<>();
    private final Map<TableId, Boolean> selected = new HashMap<>();
    private @Nullable LogMinerEventRow last;

    MiningLoop(Debezium debezium, Miner.Scope scope, Dispatcher dispatcher, ErrorHandler errors) {
        super(
                debezium.config(),
                debezium,
                dispatcher,
                errors,
                Clock.system(),
                debezium.schema(),
                debezium.config().getJdbcConfig(),
                debezium.metrics());
        this.scope = scope;
        this.dispatcher = dispatcher;
    }

    static TableName name(TableId table) {
        return new TableName(table.schema(), table.table());
    }

    static Offset offset(OracleOffsetContext context) {
        Object commits = context.getCommitScn().store(new HashMap<>()).get(SourceInfo.COMMIT_SCN_KEY);
        return new Offset(context.getScn().longValue(), (String) commits);
    }

    @Override
    protected ProcessResult process(Scn sessionStart, Scn from, Scn to) throws SQLException, InterruptedException {
        last = null;
        ProcessResult result = super.process(sessionStart, from, to);
        List.copyOf(overflows.keySet()).stream()
                .filter(id -> !getTransactionCache().containsTransaction(id))
                .forEach(this::discard);
        LogMinerEventRow end = last;
        if (end != null && getContext().isRunning()) {
            // Debezium's own offset waits for a commit that changed something, which an idle database never has.
            getOffsetContext().setScn(result.miningSessionStartScn());
            // More rows may have the last one's SCN.
            dispatcher.put(new LogEvent.Level(end.getScn().longValue() - 1, offset(getOffsetContext()), time(end)));
        }
        return result;
    }

    @Override
    protected void processEvent(LogMinerEventRow row) throws SQLException, InterruptedException {
        last = row;
        EventType type = row.getEventType();
        if (type == EventType.MISSING_SCN) {
            throw new LogFileNotFoundException("LogMiner misses the redo at SCN " + row.getScn());
        } else if (type == EventType.START
                || type == EventType.COMMIT
                || type == EventType.ROLLBACK
                || type == EventType.REPLICATION_MARKER
                || isSelected(row.getTableId())) {
            super.processEvent(row);
        }
    }

    @Override
    protected boolean isNonSchemaChangeEventSkipped(LogMinerEventRow row) {
        return false;
    }

    /** Without the sign, a year before Christ would pass for one after. */
    @Override
    protected void prepareJdbcConnection(boolean reconnect) throws SQLException {
        super.prepareJdbcConnection(reconnect);
        getStreamingConnection()
                .executeWithoutCommitting("ALTER SESSION SET NLS_DATE_FORMAT = 'SYYYY-MM-DD HH24:MI:SS'"
                        + " NLS_TIMESTAMP_FORMAT = 'SYYYY-MM-DD HH24:MI:SS.FF9'"
                        + " NLS_TIMESTAMP_TZ_FORMAT = 'SYYYY-MM-DD HH24:MI:SS.FF9 TZH:TZM'");
    }

    /** An open transaction that is read again begins empty, or each reading of an undo would undo one more change. */
    @Override
    protected void handleStartEvent(LogMinerEventRow row) {
        var held = getTransactionCache().getTransaction(row.getTransactionId());
        if (held != null) {
            getTransactionCache().removeTransactionEvents(held);
            discard(row.getTransactionId());
        }
        super.handleStartEvent(row);
    }

    /** Debezium finds what to undo by its ROWID, which is not to be trusted where rows are read again anyway. */
    @Override
    protected void handleDataChangeEvent(LogMinerEventRow row) throws InterruptedException {
        if (!row.isRollbackFlag()) {
            hold(row);
        } else if (!scope.reread().contains(name(row.getTableId()))) {
            Overflow overflow = overflows.get(undone(row.getTransactionId()));
            if (overflow == null || !overflow.take(entry(row, true))) {
                // For an undo, this drops the change from those that it holds.
                isDispatchAllowedForDataChangeEvent(row);
            }
        }
    }

    @Override
    protected void handleCommitEvent(LogMinerEventRow row) throws InterruptedException {
        var held = getTransactionCache().getTransaction(row.getTransactionId());
        try (Overflow overflow = overflows.remove(row.getTransactionId())) {
            if (overflow != null
                    && held != null
                    && !overflow.isEmpty()
                    && !getOffsetContext().getCommitScn().hasEventScnBeenHandled(row)) {
                overflow.undo(rowId -> getTransactionCache().rollbackTransactionEventWithRowId(held, rowId));
                dispatcher.begin(moment(row), offset(getOffsetContext()), overflow);
            }
            super.handleCommitEvent(row);
        }
    }

    @Override
    public void close() {
        overflows.values().forEach(Overflow::close);
        super.close();
    }

    /** Debezium would pass over it. Once committed, it shows as a change that cannot be read. */
    @Override
    protected void handleUnsupportedEvent(LogMinerEventRow row) {
        try {
            hold(row);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    @Override
    protected void handleSchemaChangeEvent(LogMinerEventRow row) throws InterruptedException {
        dispatcher.put(new LogEvent.Statement(name(row.getTableId()), row.getRedoSql(), moment(row)));
    }

    // Of a large value's events only the first is kept, which says whose it is.

    @Override
    protected void handleSelectLobLocatorEvent(LogMinerEventRow row) throws InterruptedException {
        hold(row);
    }

    @Override
    protected void handleXmlBeginEvent(LogMinerEventRow row) throws InterruptedException {
        hold(row);
    }

    @Override
    protected void handleExtendedStringBeginEvent(LogMinerEventRow row) throws InterruptedException {
        hold(row);
    }

    @Override
    protected void handleLobWriteEvent(LogMinerEventRow row) {}

    @Override
    protected void handleLobEraseEvent(LogMinerEventRow row) {}

    @Override
    protected void handleXmlWriteEvent(LogMinerEventRow row) {}

    @Override
    protected void handleXmlEndEvent(LogMinerEventRow row) {}

    @Override
    protected void handleExtendedStringWriteEvent(LogMinerEventRow row) {}

    private boolean isSelected(@Nullable TableId table) {
        return table != null
                && table.schema() != null
                && selected.computeIfAbsent(table, id -> scope.selects().test(name(id)));
    }

    private void hold(LogMinerEventRow row) throws InterruptedException {
        Overflow.Entry entry = entry(row, false);
        if (!overflows
                .computeIfAbsent(row.getTransactionId(), id -> new Overflow())
                .take(entry)) {
            enqueueEvent(
                    row,
                    new RedoSqlDmlEvent(
                            EventType.INSERT,
                            row.getScn(),
                            row.getTableId(),
                            entry.rowId(),
                            null,
                            row.getChangeTime(),
                            NO_VALUES,
                            NO_VALUES,
                            entry.sql()));
        }
    }

    private static Overflow.Entry entry(LogMinerEventRow row, boolean undo) {
        String rowId = row.getRowId();
        return new Overflow.Entry(
                name(row.getTableId()),
                rowId != null && rowId.length() == NO_ROW_ID.length() ? rowId : NO_ROW_ID,
                undo,
                (row.hasErrorStatus() ? NUMBERED : "") + Objects.requireNonNullElse(row.getRedoSql(), ""));
    }

    /** The transaction that an undo belongs to. */
    private String undone(String id) {
        String slot = id.replaceFirst(NO_SEQUENCE + "$", "");
        return slot.equals(id)
                ? id
                : overflows.keySet().stream()
                        .filter(open ->
                                open.startsWith(slot) && getTransactionCache().containsTransaction(open))
                        .findAny()
                        .orElse(id);
    }

    private void discard(String transaction) {
        Overflow overflow = overflows.remove(transaction);
        if (overflow != null) {
            overflow.close();
        }
    }

    private Moment moment(LogMinerEventRow row) {
        return new Moment(row.getScn().longValue(), row.getTransactionId(), time(row));
    }

    /** The log's times are those of the server's clock, with no zone. */
    private Instant time(LogMinerEventRow row) {
        return row.getChangeTime().minusSeconds(getMetrics().getDatabaseOffset().getTotalSeconds());
    }
}
