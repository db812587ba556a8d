package io.headwater.runtime;

import io.headwater.metadata.Column;
import io.headwater.metadata.Dataset;
import io.headwater.metadata.MetadataPublisher;
import io.headwater.schematypes.TableSchema;
import io.headwater.wire.Journal;
import io.headwater.wire.SchemaRegistry;
import io.headwater.wire.Topics;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.admin.Admin;

/** The Kafka cluster, its schema registry and its metadata topic, as the services of one process share them. */
public final class Cluster implements AutoCloseable {
    private static final Map<String, Object> DEFAULTS = Map.of(
            // A topic that was just created is known a few milliseconds later; Kafka's 100 ms would slow every start.
            "retry.backoff.ms",
            10,
            "enable.metrics.push",
            false,
            // Registering each client metric with JMX slows a start, and services report their figures to lineage.
            "metric.reporters",
            "",
            "allow.auto.create.topics",
            false,
            // Leave the sizes of socket buffers to the operating system, which grows them with the traffic.
            "receive.buffer.bytes",
            -1,
            "send.buffer.bytes",
            -1);

    private final Map<String, Object> given;
    private final SchemaRegistry registry;
    private final Admin admin;
    private final MetadataPublisher metadata;
    private final ControlTopic control;

    /** Takes the user's Kafka client settings, and a registry that it will close. */
    public Cluster(Map<String, ?> settings, SchemaRegistry registry) {
        this.given = Map.copyOf(settings);
        this.registry = registry;
        this.admin = Admin.create(settings(Map.of(), Map.of()));
        this.metadata = new MetadataPublisher(given);
        this.control = new ControlTopic(this);
    }

    /** The user's settings over Headwater's defaults for every client. */
    public static Map<String, Object> withDefaults(Map<String, ?> settings) {
        Map<String, Object> all = new HashMap<>(DEFAULTS);
        all.putAll(settings);
        return all;
    }

    /**
     * Settings for a client.
     *
     * @param defaults which the user's settings replace
     * @param required on which correctness rests, so that they replace the user's
     */
    public Map<String, Object> settings(Map<String, ?> defaults, Map<String, ?> required) {
        Map<String, Object> all = withDefaults(defaults);
        all.putAll(given);
        all.putAll(required);
        return all;
    }

    /**
     * The same for a consumer of committed records that is in no group, and seeks its own places.
     *
     * @param reset Kafka's {@code auto.offset.reset}, for a place that is gone
     */
    public Map<String, Object> readerSettings(String reset, Map<String, ?> defaults, Map<String, ?> required) {
        Map<String, Object> all = settings(defaults, required);
        all.putAll(
                Map.of("isolation.level", "read_committed", "enable.auto.commit", false, "auto.offset.reset", reset));
        return all;
    }

    public Admin admin() {
        return admin;
    }

    /** A topic that keeps the newest record of each key. Its small segments let Kafka compact it soon. */
    public Journal compactedJournal(String topic) {
        return new Journal(
                settings(Map.of(), Map.of()),
                admin,
                topic,
                Map.of(
                        "cleanup.policy", "compact",
                        "segment.bytes", String.valueOf(2 * Topics.MAX_RECORD_BYTES),
                        "max.message.bytes", String.valueOf(Topics.MAX_RECORD_BYTES)));
    }

    public SchemaRegistry registry() {
        return registry;
    }

    public MetadataPublisher metadata() {
        return metadata;
    }

    public ControlTopic control() {
        return control;
    }

    /** A topic as lineage knows it, with the canonical types that its records carry. */
    public Dataset dataset(String topic, TableSchema schema) {
        return metadata.topic(topic).withColumns(columns(schema.map(column -> column.withType(column.type(), null))));
    }

    /** A table's columns as lineage knows them. */
    public static List<Column> columns(TableSchema schema) {
        return schema.columns().stream()
                .map(column -> new Column(column.name(), column.typeText(), column.nullable(), schema.isKey(column))
                        .withLogicalType(column.type().toString())
                        .withId(column.id()))
                .toList();
    }

    @Override
    public void close() {
        metadata.close();
        registry.close();
        admin.close(Duration.ZERO);
        control.close();
    }
}
