package io.headwater.lineage.fold;

import io.headwater.lineage.event.Event;
import io.headwater.lineage.event.EventReader;
import io.headwater.lineage.event.MalformedEventException;
import io.headwater.lineage.event.Statement;
import io.headwater.lineage.event.Times;
import io.headwater.lineage.fold.RevisionCodec.Encoded;
import io.headwater.lineage.graph.Malformed;
import io.headwater.metadata.MetadataTopics;
import java.util.List;
import java.util.UUID;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.apache.kafka.common.serialization.Serdes;
import org.apache.kafka.streams.AutoOffsetReset;
import org.apache.kafka.streams.Topology;
import org.apache.kafka.streams.processor.api.ContextualProcessor;
import org.apache.kafka.streams.processor.api.Record;
import org.apache.kafka.streams.processor.api.RecordMetadata;
import org.apache.kafka.streams.state.KeyValueStore;
import org.apache.kafka.streams.state.Stores;
import org.jspecify.annotations.Nullable;

/**
 * Turns events into revisions. It remembers which statements it has written, and writes a repeated one as its time and
 * hash alone. That memory needs no changelog: to forget is only to write a statement twice.
 */
public final class FoldTopology {
    private static final String WRITTEN = "written-statements";
    private static final int REMEMBERED_PER_PARTITION = 25_000;

    private FoldTopology() {}

    public static Topology build() {
        return new Topology()
                .addSource(
                        AutoOffsetReset.earliest(),
                        "events",
                        (record, partitionTime) -> timeOf(record),
                        new ByteArrayDeserializer(),
                        new ByteArrayDeserializer(),
                        MetadataTopics.METADATA)
                .addProcessor("fold", Fold::new, "events")
                .addStateStore(
                        Stores.keyValueStoreBuilder(
                                        Stores.lruMap(WRITTEN, REMEMBERED_PER_PARTITION),
                                        Serdes.UUID(),
                                        Serdes.Boolean())
                                .withLoggingDisabled(),
                        "fold")
                .addSink("revisions", Cluster.REVISIONS, new ByteArraySerializer(), new ByteArraySerializer(), "fold");
    }

    static long timeOf(ConsumerRecord<?, ?> record) {
        return Math.max(0, record.timestamp());
    }

    /** Whatever the record holds, it makes a revision; one that is no event makes a revision that says so. */
    static Encoded fold(byte @Nullable [] value, long timeMillis, int partition, long offset) {
        try {
            if (value == null) {
                throw new MalformedEventException("The record has no value");
            }
            return RevisionCodec.encode(EventReader.read(EventReader.parse(value)));
        } catch (RuntimeException | StackOverflowError e) {
            String problem = e instanceof MalformedEventException
                    ? String.valueOf(e.getMessage())
                    : "The event cannot be read: " + e.getClass().getName();
            Malformed.Entry entry = new Malformed.Entry(Times.ofMillis(timeMillis), partition, offset, problem);
            return RevisionCodec.encode(
                    new Event(entry.asOccasion(), Statement.of(Statement.Says.MALFORMED, null, List.of())));
        }
    }

    private static final class Fold extends ContextualProcessor<byte[], byte[], byte[], byte[]> {
        @Override
        public void process(Record<byte[], byte[]> event) {
            RecordMetadata place = context().recordMetadata().orElseThrow();
            Encoded folded = fold(event.value(), event.timestamp(), place.partition(), place.offset());
            KeyValueStore<UUID, Boolean> written = context().getStateStore(WRITTEN);
            boolean first = written.putIfAbsent(folded.revision().hash(), true) == null;
            // The event's key and headers are its sender's, and may hold anything.
            context()
                    .forward(new Record<byte[], byte[]>(
                            null, folded.record(first), context().currentSystemTimeMs()));
        }
    }
}
