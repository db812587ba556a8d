package io.headwater.producers.oracle;

import io.debezium.connector.oracle.OracleOffsetContext;
import io.debezium.connector.oracle.OraclePartition;
import io.debezium.pipeline.DataChangeEvent;
import io.debezium.pipeline.EventDispatcher;
import io.debezium.pipeline.spi.ChangeRecordEmitter;
import io.debezium.pipeline.spi.OffsetContext;
import io.debezium.pipeline.txmetadata.TransactionMonitor;
import io.debezium.relational.TableId;
import io.headwater.producers.Moment;
import io.headwater.schematypes.TableName;
import java.time.Instant;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Takes committed transactions from Debezium, in place of the part of it that makes Kafka Connect's records. */
final class Dispatcher extends EventDispatcher<OraclePartition, TableId> {
    private final Miner.Sink sink;
    private @Nullable Moment commit;
    private @Nullable Overflow rest;

    Dispatcher(Debezium debezium, Miner.Sink sink) {
        super(
                debezium.config(),
                debezium.topics(),
                debezium.schema(),
                null,
                table -> true,
                DataChangeEvent::new,
                null,
                null,
                debezium.config().schemaNameAdjuster(),
                (TransactionMonitor) null,
                null,
                null);
        this.sink = sink;
    }

    void put(LogEvent event) throws InterruptedException {
        sink.put(event);
    }

    /** Begins a transaction, given the offset before it and the changes that follow Debezium's. */
    void begin(Moment committed, LogEvent.Offset before, @Nullable Overflow overflow) throws InterruptedException {
        commit = committed;
        rest = overflow;
        sink.put(new LogEvent.Level(committed.position() - 1, before, committed.commitTime()));
    }

    @Override
    public boolean dispatchDataChangeEvent(
            OraclePartition partition, TableId table, ChangeRecordEmitter<OraclePartition> change)
            throws InterruptedException {
        OracleOffsetContext at = (OracleOffsetContext) change.getOffset();
        if (commit == null) {
            Moment committed =
                    new Moment(at.getEventCommitScn().longValue(), at.getTransactionId(), at.getCommitTime());
            begin(committed, MiningLoop.offset(at), null);
        }
        send(MiningLoop.name(table), at.getRowId(), at.getRedoSql());
        return true;
    }

    @Override
    public void dispatchTransactionCommittedEvent(OraclePartition partition, OffsetContext offset, Instant time)
            throws InterruptedException {
        if (commit == null) {
            return;
        }
        String transaction = Objects.requireNonNull(commit.transaction());
        if (rest != null) {
            rest.read((index, entry) -> send(entry.table(), entry.rowId(), entry.sql()));
        }
        sink.put(new LogEvent.Commit(transaction, MiningLoop.offset((OracleOffsetContext) offset)));
        commit = null;
    }

    @Override
    public void dispatchHeartbeatEvent(OraclePartition partition, OffsetContext offset) {}

    private void send(TableName table, String rowId, String sql) throws InterruptedException {
        Moment at = Objects.requireNonNull(commit);
        boolean numbered = sql.startsWith(MiningLoop.NUMBERED);
        sink.put(new LogEvent.Row(
                table,
                numbered ? sql.substring(MiningLoop.NUMBERED.length()) : sql,
                numbered,
                new Moment(
                        at.position(),
                        at.transaction(),
                        at.commitTime(),
                        MiningLoop.NO_ROW_ID.equals(rowId) ? null : rowId)));
    }
}
