package io.headwater.loaders;

import io.headwater.runtime.Faults;
import io.headwater.schematypes.Change;
import io.headwater.schematypes.HeadwaterException;
import io.headwater.wire.ChangeDeserializer;
import io.headwater.wire.UnreadableRecordException;
import java.sql.SQLException;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicReference;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;

/** One topic on its way into its table: the reader's thread decodes its records, while its lane writes earlier ones. */
final class TopicLoad {
    private final String topicId;
    private final List<TopicPartition> partitions;
    private final Sequencer sequencer;
    private final Mirror mirror;
    private final Lane lane;
    private final AtomicReference<@Nullable Throwable> failure;
    private final AtomicBoolean scheduled = new AtomicBoolean();
    private final AtomicBoolean signalled = new AtomicBoolean();
    private volatile long[] committed;
    private volatile boolean stopped;
    private @Nullable Instant newestChange;

    /** The first failure of any topic goes into {@code failure}, and ends the work of all. */
    TopicLoad(
            String topicId,
            List<TopicPartition> partitions,
            Start start,
            long[] ends,
            Mirror mirror,
            Lane lane,
            AtomicReference<@Nullable Throwable> failure) {
        this.topicId = topicId;
        this.partitions = partitions;
        this.sequencer = new Sequencer(start, ends);
        this.mirror = mirror;
        this.lane = lane;
        this.failure = failure;
        this.committed = start.offsets();
    }

    String topicId() {
        return topicId;
    }

    List<TopicPartition> partitions() {
        return partitions;
    }

    /** Takes a partition's next records, and the offset that follows them. */
    void accept(int partition, List<ConsumerRecord<byte[], byte[]>> records, long next, ChangeDeserializer changes) {
        for (ConsumerRecord<byte[], byte[]> record : records) {
            Change change;
            try {
                change = changes.deserialize(record.topic(), record.value());
            } catch (UnreadableRecordException e) {
                throw new HeadwaterException(
                        "Cannot load the record at offset " + record.offset() + " in partition " + partition + " of "
                                + record.topic() + ": " + e.getMessage(),
                        e);
            }
            sequencer.add(partition, change, record.value().length, record.offset());
            newestChange = change.origin().commitTime() != null
                    ? change.origin().commitTime()
                    : change.origin().readTime();
        }
        sequencer.reached(partition, next);
        schedule();
    }

    /** Whether more records of the partition would only pile up. */
    boolean isFull(int partition) {
        return sequencer.isHeld(partition) || sequencer.weight() >= 2 * Sequencer.BATCH_WEIGHT;
    }

    long weight() {
        return sequencer.weight();
    }

    /** The offset up to which the target holds the partition. */
    long committed(int partition) {
        return committed[partition];
    }

    /** When the source made the last change that was read. */
    @Nullable
    Instant newestChange() {
        return newestChange;
    }

    void stop() {
        stopped = true;
    }

    private void schedule() {
        signalled.set(true);
        if (!stopped && failure.get() == null && scheduled.compareAndSet(false, true)) {
            lane.thread().execute(this::work);
        }
    }

    /** One task at a turn, so that the other tables of the lane get theirs. */
    private void work() {
        signalled.set(false);
        Task task = stopped || failure.get() != null ? null : sequencer.take();
        try {
            if (task != null) {
                mirror.apply(task);
                committed = task.offsets();
            }
            scheduled.set(false);
            if (task != null || signalled.get()) {
                schedule();
            }
        } catch (SQLException e) {
            String message = "Cannot load " + partitions.get(0).topic() + ": " + Faults.describe(e);
            failure.compareAndSet(null, Faults.passing(e) ? e : new HeadwaterException(message, e));
        } catch (Throwable e) {
            failure.compareAndSet(null, e);
        }
    }
}
