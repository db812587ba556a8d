package io.headwater.lineage.fold;

import com.fasterxml.jackson.databind.JsonNode;
import io.headwater.lineage.event.EventReader;
import io.headwater.lineage.event.MalformedEventException;
import io.headwater.lineage.event.Revision;
import io.headwater.lineage.graph.Estate;
import io.headwater.metadata.InstanceStatus;
import io.headwater.metadata.MetadataTopics;
import java.io.IOException;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ExecutionException;
import org.apache.kafka.clients.consumer.CloseOptions;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.TopicPartition;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Reads revisions and heartbeats into the estate. */
public final class Follower implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Follower.class);
    /** Enough for a whole round of heartbeats from every instance of a very large estate. */
    private static final long HEARTBEATS_AT_START = 300_000;

    private final Cluster cluster;
    private final Estate estate;
    private final KafkaConsumer<byte[], byte[]> consumer;
    private boolean warnedOfStatus;

    public Follower(Cluster cluster, Estate estate) {
        this.cluster = cluster;
        this.estate = estate;
        this.consumer = cluster.consumer();
    }

    /**
     * Returns once the estate has all that Kafka had at the call. Events that the fold has not reached are read here
     * directly, so that a server is ready without waiting for the fold's group to settle.
     */
    public void catchUp() throws ExecutionException, InterruptedException, IOException {
        List<TopicPartition> revisions = partitions(Cluster.REVISIONS);
        Map<TopicPartition, OffsetAndMetadata> folded =
                consumer.endOffsets(revisions).containsValue(0L)
                        ? Map.of()
                        : cluster.admin()
                                .listConsumerGroupOffsets(cluster.foldGroup())
                                .partitionsToOffsetAndMetadata()
                                .get();
        Map<TopicPartition, Long> positions = new HashMap<>(readToEnd(consumer.beginningOffsets(revisions)));

        Map<TopicPartition, Long> starts =
                new HashMap<>(consumer.beginningOffsets(partitions(MetadataTopics.METADATA)));
        starts.replaceAll((partition, first) ->
                folded.get(partition) == null ? first : folded.get(partition).offset());
        List<TopicPartition> statuses = partitions(MetadataTopics.STATUS);
        consumer.endOffsets(statuses)
                .forEach((partition, end) -> starts.put(partition, Math.max(0, end - HEARTBEATS_AT_START)));
        positions.putAll(readToEnd(starts));

        positions.keySet().removeIf(partition -> partition.topic().equals(MetadataTopics.METADATA));
        seek(positions);
    }

    public void readMore() throws IOException {
        read(Duration.ofMinutes(1));
    }

    @Override
    public void close() {
        consumer.close(CloseOptions.timeout(Duration.ZERO));
    }

    /** A broker may not have heard yet of a topic that was just created. */
    private List<TopicPartition> partitions(String topic) throws IOException {
        List<TopicPartition> partitions = consumer.partitionsFor(topic).stream()
                .map(info -> new TopicPartition(topic, info.partition()))
                .toList();
        if (partitions.isEmpty()) {
            throw new IOException("The brokers do not know topic " + topic + " yet");
        }
        return partitions;
    }

    private void seek(Map<TopicPartition, Long> positions) {
        consumer.assign(positions.keySet());
        positions.forEach(consumer::seek);
    }

    private Map<TopicPartition, Long> readToEnd(Map<TopicPartition, Long> starts) throws IOException {
        Map<TopicPartition, Long> ends = consumer.endOffsets(starts.keySet());
        seek(starts);
        while (ends.entrySet().stream().anyMatch(end -> consumer.position(end.getKey()) < end.getValue())) {
            read(Duration.ofMillis(100));
        }
        Map<TopicPartition, Long> reached = new HashMap<>();
        starts.keySet().forEach(partition -> reached.put(partition, consumer.position(partition)));
        return reached;
    }

    private void read(Duration wait) throws IOException {
        for (ConsumerRecord<byte[], byte[]> record : consumer.poll(wait)) {
            switch (record.topic()) {
                case Cluster.REVISIONS -> revision(record);
                case MetadataTopics.STATUS -> status(record);
                default ->
                    estate.add(FoldTopology.fold(
                                    record.value(), FoldTopology.timeOf(record), record.partition(), record.offset())
                            .revision());
            }
        }
    }

    private void revision(ConsumerRecord<byte[], byte[]> record) throws IOException {
        Revision revision;
        try {
            revision = RevisionCodec.decode(Objects.requireNonNullElse(record.value(), new byte[0]), estate::statement);
        } catch (IOException e) {
            throw new IOException(
                    "Cannot read offset " + record.offset() + " of " + Cluster.REVISIONS + ": " + e.getMessage()
                            + ". Upgrade Headwater, or delete that topic to have it folded anew",
                    e);
        }
        if (revision != null) {
            estate.add(revision);
        }
    }

    private void status(ConsumerRecord<byte[], byte[]> record) {
        try {
            if (record.value() != null) {
                estate.add(InstanceStatus.parse(record.value()));
            } else if (record.key() != null) {
                JsonNode key = EventReader.parse(record.key());
                estate.removeStatus(
                        key.path(0).asText(), key.path(1).asText(), key.path(2).asText());
            }
        } catch (IOException | MalformedEventException e) {
            if (!warnedOfStatus) {
                warnedOfStatus = true;
                LOG.warn(
                        "Passing over offset {} of {}, and any more like it: it is no heartbeat that this release reads",
                        record.offset(),
                        MetadataTopics.STATUS);
            }
        }
    }
}
