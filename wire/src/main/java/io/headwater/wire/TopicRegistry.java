package io.headwater.wire;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.headwater.schematypes.HeadwaterException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import org.apache.avro.Schema;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.jspecify.annotations.Nullable;

/**
 * The built-in registry: a topic of one partition that never expires. A schema's id is the offset of its first
 * appearance, plus one, so every process that reads the topic gives the same ids, with no leader and no server.
 */
public final class TopicRegistry implements SchemaRegistry {
    public static final String TOPIC = "_headwater.schemas";

    private static final int VERSION = 1;
    private static final ObjectMapper JSON = new ObjectMapper();

    private final Admin admin;
    private final Journal journal;
    private final Map<String, Integer> ids = new HashMap<>();
    private final Map<Integer, String> texts = new HashMap<>();
    private final Map<String, List<Integer>> subjects = new TreeMap<>();

    /** Connects when it is first used, with these Kafka client settings, and creates the topic if it is missing. */
    public TopicRegistry(Map<String, Object> kafka) {
        admin = Admin.create(kafka);
        journal = new Journal(
                kafka,
                admin,
                TOPIC,
                Map.of(
                        "cleanup.policy", "delete",
                        "retention.ms", "-1",
                        "retention.bytes", "-1",
                        "max.message.bytes", String.valueOf(Topics.MAX_RECORD_BYTES)));
    }

    @Override
    public synchronized int register(String subject, Schema schema) {
        String text = schema.toString();
        if (find(subject, text) == null) {
            catchUp();
        }
        if (find(subject, text) == null) {
            String entry = JSON.createObjectNode()
                    .put("format", VERSION)
                    .put("subject", subject)
                    .put("schema", text)
                    .toString();
            journal.append(subject, entry.getBytes(StandardCharsets.UTF_8));
            catchUp();
        }
        return Optional.ofNullable(find(subject, text)).orElseThrow();
    }

    @Override
    public synchronized Optional<Schema> schema(int id) {
        if (!texts.containsKey(id)) {
            catchUp();
        }
        return Optional.ofNullable(texts.get(id))
                .map(text -> new Schema.Parser().setValidateDefaults(false).parse(text));
    }

    @Override
    public synchronized Optional<Schema> latest(String subject) {
        List<Integer> versions = versions(subject);
        return versions.isEmpty() ? Optional.empty() : schema(versions.get(versions.size() - 1));
    }

    @Override
    public Set<String> subjectNames() {
        return subjects().keySet();
    }

    /** The ids of a subject's schemas, version 1 first. */
    public synchronized List<Integer> versions(String subject) {
        catchUp();
        return List.copyOf(subjects.getOrDefault(subject, List.of()));
    }

    /** Every subject, in order of name, with the ids of its schemas. */
    public synchronized Map<String, List<Integer>> subjects() {
        catchUp();
        Map<String, List<Integer>> copy = new TreeMap<>();
        subjects.forEach((subject, versions) -> copy.put(subject, List.copyOf(versions)));
        return copy;
    }

    @Override
    public synchronized void close() {
        journal.close();
        admin.close(Duration.ZERO);
    }

    private @Nullable Integer find(String subject, String text) {
        Integer id = ids.get(text);
        return id != null && subjects.getOrDefault(subject, List.of()).contains(id) ? id : null;
    }

    private void catchUp() {
        journal.readNew(this::add);
    }

    private void add(ConsumerRecord<byte[], byte[]> record) {
        JsonNode entry;
        try {
            entry = JSON.readTree(record.value());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        if (entry.path("format").asInt() != VERSION) {
            throw new HeadwaterException("Cannot read " + TOPIC + " at offset " + record.offset() + ": it has format "
                    + entry.path("format") + ". Upgrade Headwater.");
        }
        String text = entry.path("schema").asText();
        int id = ids.computeIfAbsent(text, first -> Math.toIntExact(record.offset() + 1));
        texts.put(id, text);
        List<Integer> versions = subjects.computeIfAbsent(entry.path("subject").asText(), first -> new ArrayList<>());
        if (!versions.contains(id)) {
            versions.add(id);
        }
    }
}
