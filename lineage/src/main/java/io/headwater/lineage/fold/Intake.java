package io.headwater.lineage.fold;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.headwater.lineage.event.DatasetName;
import io.headwater.lineage.event.Event;
import io.headwater.lineage.event.EventReader;
import io.headwater.lineage.event.Revision;
import io.headwater.lineage.event.Statement;
import io.headwater.lineage.fold.RevisionCodec.Encoded;
import io.headwater.lineage.graph.Estate;
import io.headwater.metadata.MetadataTopics;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;

/**
 * Writes to Kafka, and then to this server's own estate, so that a client sees what it has just sent. The same
 * revision comes round again through the fold, and changes nothing.
 */
public final class Intake implements AutoCloseable {
    private static final ObjectMapper JSON = new ObjectMapper();

    /** A revision, and the record that leads to it. */
    public record Entry(Revision revision, ProducerRecord<byte[], byte[]> record) {}

    private final KafkaProducer<byte[], byte[]> producer;
    private final Estate estate;

    public Intake(Cluster cluster, Estate estate) {
        this.producer = cluster.producer();
        this.estate = estate;
    }

    /** Checks and strips an OpenLineage event, or throws {@link io.headwater.lineage.event.MalformedEventException}. */
    public static Entry ofEvent(JsonNode json) {
        Revision revision = RevisionCodec.encode(EventReader.read(json)).revision();
        byte[] stripped;
        try {
            stripped = JSON.writeValueAsBytes(json);
        } catch (JsonProcessingException e) {
            throw new UncheckedIOException(e);
        }
        if (stripped.length > MetadataTopics.MAX_EVENT_BYTES) {
            throw EventReader.tooLarge();
        }
        return new Entry(revision, new ProducerRecord<>(MetadataTopics.METADATA, key(revision.statement()), stripped));
    }

    /** What the server has seen for itself is no one's declaration, so it stays out of the metadata topic. */
    public static Entry ofObservation(Event event) {
        Encoded encoded = RevisionCodec.encode(event);
        return new Entry(encoded.revision(), new ProducerRecord<>(Cluster.REVISIONS, encoded.record(true)));
    }

    /** Returns once Kafka has all that is news. */
    public void store(List<Entry> entries) throws ExecutionException, InterruptedException {
        // A repeat is news again after an earlier entry of the batch has changed its job.
        List<Entry> news = estate.read(view -> {
            List<Entry> kept = new ArrayList<>();
            Set<String> jobs = new HashSet<>();
            for (Entry entry : entries) {
                Statement.Job job = entry.revision.statement().job();
                String name = job == null ? "" : job.name();
                if (jobs.contains(name) || !view.learnsNothingFrom(entry.revision)) {
                    jobs.add(name);
                    kept.add(entry);
                }
            }
            return kept;
        });
        List<Future<?>> sent = new ArrayList<>();
        for (Entry entry : news) {
            Future<?> acknowledged = producer.send(entry.record);
            if (acknowledged.isDone()) {
                // Without a broker, each further send would wait out a timeout of its own.
                acknowledged.get();
            }
            sent.add(acknowledged);
        }
        for (Future<?> acknowledged : sent) {
            acknowledged.get();
        }
        news.forEach(entry -> estate.add(entry.revision));
    }

    @Override
    public void close() {
        producer.close(Duration.ZERO);
    }

    private static byte[] key(Statement statement) {
        if (statement.job() != null) {
            return MetadataTopics.key(
                    statement.job().namespace(), statement.job().name());
        }
        DatasetName dataset = statement.mentions().get(0).dataset();
        return MetadataTopics.key(dataset.namespace(), dataset.name());
    }
}
