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
import java.time.Instant;

/** Takes committed transactions from Debezium, in place of the part of it that makes Kafka Connect's records. */
final class Dispatcher extends EventDispatcher<OraclePartition, TableId> {
    private final Miner.Sink sink;
    private boolean inTransaction;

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

    @Override
    public boolean dispatchDataChangeEvent(
            OraclePartition partition, TableId table, ChangeRecordEmitter<OraclePartition> change)
            throws InterruptedException {
        OracleOffsetContext at = (OracleOffsetContext) change.getOffset();
        long commit = at.getEventCommitScn().longValue();
        if (!inTransaction) {
            inTransaction = true;
            sink.put(new LogEvent.Level(commit - 1, MiningLoop.offset(at), at.getCommitTime()));
        }
        String sql = at.getRedoSql();
        boolean numbered = sql.startsWith(MiningLoop.NUMBERED);
        String rowId = MiningLoop.NO_ROW_ID.equals(at.getRowId()) ? null : at.getRowId();
        sink.put(new LogEvent.Row(
                MiningLoop.name(table),
                numbered ? sql.substring(MiningLoop.NUMBERED.length()) : sql,
                numbered,
                new Moment(commit, at.getTransactionId(), at.getCommitTime(), rowId)));
        return true;
    }

    @Override
    public void dispatchTransactionCommittedEvent(OraclePartition partition, OffsetContext offset, Instant time)
            throws InterruptedException {
        if (inTransaction) {
            inTransaction = false;
            OracleOffsetContext at = (OracleOffsetContext) offset;
            sink.put(new LogEvent.Commit(at.getTransactionId(), MiningLoop.offset(at)));
        }
    }

    @Override
    public void dispatchHeartbeatEvent(OraclePartition partition, OffsetContext offset) {}
}
