package io.headwater.rules.service;

import static java.util.Objects.requireNonNull;

import io.headwater.rules.steps.Quarantine;
import io.headwater.rules.steps.RuleSet;
import io.headwater.runtime.Cluster;
import io.headwater.runtime.TopicSettings;
import io.headwater.schematypes.Audit;
import io.headwater.schematypes.Change;
import io.headwater.schematypes.HeadwaterException;
import io.headwater.wire.ChangeDeserializer;
import io.headwater.wire.Topics;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.concurrent.atomic.LongAdder;
import org.apache.kafka.clients.admin.TopicDescription;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.clients.producer.RecordMetadata;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.ByteArraySerializer;

/**
 * Asks a rule service to judge the rows in its quarantine again. The quarantine's rows are masked, so the originals are
 * taken from the input. The service handles each request in turn with its input, which lets it leave out a row that has
 * changed since.
 *
 * @param requested rows that will be judged again
 * @param superseded rows that a later change has replaced, which only leave the quarantine
 * @param expired rows that the input no longer holds, which stay there
 */
public record Replay(long requested, long superseded, long expired) {
    /** Sends the requests to the service with this id. */
    public static Replay request(Cluster cluster, RuleSet rules, String id) {
        String requests = ReplayRequest.topic(id);
        Map<String, TopicDescription> topics =
                Topics.describe(cluster.admin(), List.of(rules.from(), rules.quarantine(), requests));
        Replay sum = new Replay(0, 0, 0);
        if (topics.size() < 3) {
            return sum;
        }
        ChangeDeserializer decoder = new ChangeDeserializer(cluster.registry());
        try (Reader reader = new Reader(cluster);
                KafkaProducer<byte[], byte[]> producer = new KafkaProducer<>(
                        cluster.settings(TopicSettings.PRODUCER_DEFAULTS, Map.of()),
                        new ByteArraySerializer(),
                        new ByteArraySerializer())) {
            Progress progress = new Progress(cluster, id);
            if (!progress.reached(
                    Topics.ends(cluster.admin(), Topics.partitions(requireNonNull(topics.get(requests)))),
                    progress.committed(true),
                    reader)) {
                throw new HeadwaterException("Cannot replay yet: " + rules.name()
                        + " has not worked off the last replay. Run it, and try again.");
            }
            Sender sender = new Sender(reader, decoder, producer, requests);
            for (TopicPartition input : Topics.partitions(requireNonNull(topics.get(rules.from())))) {
                TopicPartition quarantine = new TopicPartition(rules.quarantine(), input.partition());
                Replay part = sender.send(input, reader.span(input), open(reader, decoder, quarantine, rules.name()));
                sum = new Replay(
                        sum.requested + part.requested, sum.superseded + part.superseded, sum.expired + part.expired);
            }
        }
        return sum;
    }

    /** The input offsets of the rows that the service has put into a partition of its quarantine and not released. */
    private static TreeSet<Long> open(
            Reader reader, ChangeDeserializer decoder, TopicPartition quarantine, String service) {
        TreeSet<Long> open = new TreeSet<>();
        Reader.Span span = reader.span(quarantine);
        reader.read(quarantine, span.from(), span.to(), record -> {
            Change change = decoder.deserialize(record.topic(), record.value());
            Quarantine.Place place = Quarantine.place(change);
            Audit audit = change.audit();
            if (place != null && audit == null) {
                open.remove(place.offset());
            } else if (place != null
                    && audit != null
                    && audit.verdicts().stream()
                            .anyMatch(verdict -> verdict.service().equals(service))) {
                open.add(place.offset());
            }
            return true;
        });
        return open;
    }

    private record Sender(
            Reader reader, ChangeDeserializer decoder, KafkaProducer<byte[], byte[]> producer, String topic) {
        Replay send(TopicPartition input, Reader.Span span, TreeSet<Long> open) {
            SortedSet<Long> kept = open.subSet(span.from(), span.to());
            if (kept.isEmpty()) {
                return new Replay(0, 0, open.size());
            }
            Set<String> keys = new HashSet<>();
            Successors successors = new Successors(decoder, keys::contains);
            reader.read(input, kept.first(), span.to(), record -> {
                if (kept.contains(record.offset())) {
                    keys.add(Successors.key(decoder, record));
                }
                return successors.add(record);
            });
            List<java.util.concurrent.Future<RecordMetadata>> sent = new ArrayList<>();
            LongAdder stale = new LongAdder();
            reader.read(input, kept.first(), kept.last() + 1, record -> {
                if (kept.contains(record.offset())) {
                    String key = Successors.key(decoder, record);
                    boolean replaced = successors.supersede(record.offset(), key);
                    stale.add(replaced ? 1 : 0);
                    record.headers()
                            .add(
                                    ReplayRequest.HEADER,
                                    new ReplayRequest(record.offset(), replaced ? -1 : span.to(), key).bytes());
                    sent.add(producer.send(new ProducerRecord<>(
                            topic,
                            input.partition(),
                            record.key(),
                            replaced ? null : record.value(),
                            record.headers())));
                }
                return true;
            });
            sent.forEach(Topics::await);
            return new Replay(sent.size() - stale.sum(), stale.sum(), open.size() - sent.size());
        }
    }
}
