package io.headwater.producers;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.NullNode;
import io.headwater.databases.Address;
import io.headwater.metadata.Dataset;
import io.headwater.metadata.Flow;
import io.headwater.runtime.Cluster;
import io.headwater.runtime.ServiceContext;
import io.headwater.schematypes.Change;
import io.headwater.schematypes.ChangeType;
import io.headwater.schematypes.HeadwaterException;
import io.headwater.schematypes.TableSchema;
import io.headwater.wire.Keys;
import java.util.Arrays;
import java.util.Objects;
import java.util.Optional;
import org.apache.kafka.clients.admin.TopicDescription;
import org.jspecify.annotations.Nullable;

/** One table's topic. The first thing sent to a new one is the start mark of a snapshot. */
public final class TableOutput {
    private final Outbox outbox;
    private final ProducerSettings settings;
    private final ServiceContext context;
    private final String topic;
    private final String topicId;
    private final int partitions;
    private @Nullable TableSchema schema;
    private @Nullable Keys keys;
    private JsonNode stored = NullNode.getInstance();
    private @Nullable Record state;

    TableOutput(
            Outbox outbox,
            ProducerSettings settings,
            ServiceContext context,
            TopicDescription description,
            Checkpoints.@Nullable Table checkpoint) {
        this.outbox = outbox;
        this.settings = settings;
        this.context = context;
        this.topic = description.name();
        this.topicId = description.topicId().toString();
        this.partitions = description.partitions().size();
        if (checkpoint != null && checkpoint.topicId().equals(topicId)) {
            if (checkpoint.partitions() != partitions) {
                throw new HeadwaterException("Cannot write to " + topic + ": it had " + checkpoint.partitions()
                        + " partitions and now has " + partitions + ", so a row's changes would lose their order."
                        + " Delete the topic, and the producer fills it again.");
            }
            stored = checkpoint.capture();
            adopt(checkpoint.schema());
        }
    }

    /** What an earlier run last gave to {@link #save}. */
    public <T extends Record> Optional<T> stored(Class<T> type) {
        return Outbox.part(stored, type);
    }

    /** Stores the capture's own state of this table with the next commit. */
    public void save(Record newState) {
        state = newState;
        outbox.changed(schema().name());
    }

    /** The schema of the last mark, which rows must have. */
    public TableSchema schema() {
        return Objects.requireNonNull(schema);
    }

    public Keys keys() {
        return Objects.requireNonNull(keys);
    }

    /** Sends a mark to every partition. Its schema is the table's from here on. */
    public void mark(ChangeType type, TableSchema newSchema, Moment moment) {
        if (!newSchema.equals(schema)) {
            adopt(newSchema);
            outbox.changed(newSchema.name());
        }
        Change mark = Change.mark(type, schema(), outbox.origin(moment));
        for (int partition = 0; partition < partitions; partition++) {
            outbox.send(topic, partition, null, mark);
        }
    }

    /** Sends a row that was inserted or read. */
    public void row(ChangeType type, @Nullable Object[] row, Moment moment) {
        send(type, keys().bytes(row), row, null, moment);
    }

    /**
     * Sends an update. If the key's bytes change, that is a delete and then an insert.
     *
     * @param old holds at least the old key; null if that is known to be the same
     * @param whole whether it is the whole old row
     */
    public void update(@Nullable Object @Nullable [] old, boolean whole, @Nullable Object[] row, Moment moment) {
        byte[] key = keys().bytes(row);
        if (old == null || Arrays.equals(key, keys().bytes(old))) {
            send(ChangeType.UPDATE, key, row, whole ? old : null, moment);
        } else {
            delete(old, whole, moment);
            send(ChangeType.INSERT, key, row, null, moment);
        }
    }

    /** Sends a delete, given at least the row's key. */
    public void delete(@Nullable Object[] old, boolean whole, Moment moment) {
        send(ChangeType.DELETE, keys().bytes(old), keys().only(old), whole ? old : null, moment);
    }

    Checkpoints.Table checkpoint() {
        return new Checkpoints.Table(
                topic, topicId, partitions, schema(), state == null ? stored : Outbox.tagged(state));
    }

    private void send(
            ChangeType type,
            byte @Nullable [] key,
            @Nullable Object[] row,
            @Nullable Object @Nullable [] before,
            Moment moment) {
        outbox.send(
                topic,
                partitions == 1 ? Integer.valueOf(0) : null,
                key,
                new Change(type, schema(), row, before, outbox.origin(moment), null));
    }

    private void adopt(TableSchema newSchema) {
        schema = newSchema;
        keys = new Keys(newSchema);
        Address address = settings.database().address();
        Dataset table = Dataset.table(
                        address.scheme(),
                        address.host(),
                        address.port(),
                        settings.database().qualified(newSchema.name()))
                .withColumns(Cluster.columns(newSchema));
        context.report()
                .declare(Flow.copy(
                        newSchema.name().toString(), table, context.cluster().dataset(topic, newSchema)));
    }
}
