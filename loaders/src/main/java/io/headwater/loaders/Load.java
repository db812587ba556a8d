package io.headwater.loaders;

import io.headwater.runtime.Faults;
import io.headwater.schematypes.HeadwaterException;
import java.sql.SQLException;
import java.time.Instant;
import java.util.List;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;

/** One topic on its way into the target. The reader's thread calls it, while a lane writes what it was given. */
interface Load {
    /** What ended a load. */
    record Failure(Load load, Throwable cause) {
        /** A database's lasting complaint concerns only this load. */
        static Failure of(Load load, Throwable fault) {
            return new Failure(
                    load,
                    fault instanceof SQLException && !Faults.passing(fault)
                            ? new HeadwaterException(
                                    "Cannot load " + load.topic() + ": " + Faults.describe(fault), fault)
                            : fault);
        }
    }

    String topic();

    String topicId();

    List<TopicPartition> partitions();

    /** Takes a partition's next records, and the offset that follows them. At a dead end, the earlier ones still load. */
    void accept(int partition, List<ConsumerRecord<byte[], byte[]>> batch, long next);

    /** Whether more records of the partition would only pile up. */
    boolean isFull(int partition);

    /** About the bytes of heap that wait to be written. */
    long weight();

    /** The offset up to which the target holds the partition. */
    long committed(int partition);

    /** The offset at which the reading of a partition begins. */
    long from(int partition);

    /** Whether it has applied any record. */
    boolean hasProgressed();

    /** When the source made the last change that was read. */
    @Nullable
    Instant newestChange();

    void stop();

    /** Stops, and frees what it holds in the target. */
    void retire();
}
