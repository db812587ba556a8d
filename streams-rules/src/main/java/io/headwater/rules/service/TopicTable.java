package io.headwater.rules.service;

import static java.util.Objects.requireNonNull;

import io.headwater.rules.steps.Table;
import io.headwater.schematypes.Change;
import io.headwater.schematypes.HeadwaterException;
import io.headwater.schematypes.TableSchema;
import io.headwater.wire.ChangeDeserializer;
import io.headwater.wire.Keys;
import io.headwater.wire.UnreadableRecordException;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.LongConsumer;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.jspecify.annotations.Nullable;

/** A topic's table, held in memory as its encoded records. One thread loads it at a time, while any may read it. */
final class TopicTable implements Table {
    /** What a row costs beside its bytes: the map's entry, the key's string and the array headers. */
    private static final int OVERHEAD = 150;

    private final String topic;
    private final ChangeDeserializer decoder;
    private final LongConsumer memory;
    private final Map<String, Entry> rows = new ConcurrentHashMap<>();

    /** The offset of the start mark of each partition's last snapshot, and of those that have not ended. */
    private final Map<Integer, Long> snapshots = new HashMap<>();

    private final Set<Integer> unfinished = new HashSet<>();
    private volatile @Nullable TableSchema schema;

    private record Entry(byte[] value, int partition, long offset) {}

    /** Tells {@code memory} how many bytes it takes or frees. */
    TopicTable(String topic, ChangeDeserializer decoder, LongConsumer memory) {
        this.topic = topic;
        this.decoder = decoder;
        this.memory = memory;
    }

    @Override
    public TableSchema schema() {
        return requireNonNull(schema);
    }

    @Override
    public @Nullable Change find(String key) {
        Entry entry = rows.get(key);
        return entry == null ? null : decoder.deserialize(topic, entry.value);
    }

    /** Whether it has a schema, and no snapshot is under way. */
    boolean isComplete() {
        return schema != null && unfinished.isEmpty();
    }

    boolean hasSnapshot(int partition) {
        return snapshots.containsKey(partition);
    }

    /** Returns whether the record brings another schema. */
    @SuppressWarnings("ReferenceEquality") // One schema id has one instance.
    boolean apply(ConsumerRecord<byte[], byte[]> record) {
        Change change = decode(record);
        int partition = record.partition();
        switch (change.type()) {
            case INSERT, UPDATE, READ -> {
                memory.accept(record.value().length + OVERHEAD);
                release(rows.put(key(change), new Entry(record.value(), partition, record.offset())));
            }
            case DELETE -> release(rows.remove(key(change)));
            case TRUNCATE -> removeBefore(partition, record.offset());
            case SNAPSHOT_START -> {
                snapshots.put(partition, record.offset());
                unfinished.add(partition);
            }
            case SNAPSHOT_END -> {
                removeBefore(partition, snapshots.getOrDefault(partition, 0L));
                unfinished.remove(partition);
            }
            default -> {}
        }
        boolean other = change.schema() != schema;
        schema = change.schema();
        return other;
    }

    private Change decode(ConsumerRecord<byte[], byte[]> record) {
        try {
            return decoder.deserialize(topic, record.value());
        } catch (UnreadableRecordException e) {
            throw new HeadwaterException(
                    "Cannot look up rows in " + topic + ": the record at offset " + record.offset() + " of partition "
                            + record.partition() + " is unreadable: " + e.getMessage()
                            + ". Look them up in the output of a rule service, which sets such records aside.",
                    e);
        }
    }

    private static String key(Change change) {
        return new Keys(change.schema()).text(change.row());
    }

    private void removeBefore(int partition, long offset) {
        rows.forEach((key, entry) -> {
            if (entry.partition == partition && entry.offset < offset) {
                release(rows.remove(key));
            }
        });
    }

    private void release(@Nullable Entry entry) {
        if (entry != null) {
            memory.accept(-entry.value.length - OVERHEAD);
        }
    }
}
