package io.headwater.metadata;

import java.net.InetAddress;
import java.net.UnknownHostException;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerConfig;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.errors.InterruptException;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.jspecify.annotations.Nullable;

/** A producer for the two topics, which exist once it is open. */
final class Connection implements AutoCloseable {
    private static final String HOST_SETTING = "headwater.host";

    private static final List<String> HOW_TO_CONNECT =
            List.of("bootstrap.", "security.", "ssl.", "sasl.", "client.dns.lookup", "config.providers");
    private static final int TIMEOUT_MILLIS = 15_000;

    private final KafkaProducer<byte[], byte[]> producer;
    private final Origin origin;

    private Connection(KafkaProducer<byte[], byte[]> producer, Origin origin) {
        this.producer = producer;
        this.origin = origin;
    }

    static Connection open(AppSettings given) throws ExecutionException, InterruptedException {
        Map<String, Object> settings = howToConnect(given.values());
        Map<String, Object> adminSettings = new HashMap<>(settings);
        adminSettings.put("default.api.timeout.ms", TIMEOUT_MILLIS);
        Admin admin = Admin.create(adminSettings);
        String clusterId;
        try {
            MetadataTopics.create(admin);
            clusterId = admin.describeCluster().clusterId().get();
        } finally {
            admin.close(Duration.ZERO);
        }
        Origin origin = new Origin(host(given), given.topic("").namespace(), clusterId);
        settings.put("compression.type", "lz4");
        settings.put("batch.size", 256 << 10);
        settings.put("max.request.size", MetadataTopics.MAX_EVENT_BYTES);
        settings.put("max.block.ms", TIMEOUT_MILLIS);
        settings.put("delivery.timeout.ms", 2 * TIMEOUT_MILLIS);
        // A new topic may refuse the first batch and take the second, which the idempotent producer cannot put right.
        settings.put("max.in.flight.requests.per.connection", 1);
        return new Connection(
                new KafkaProducer<>(settings, new ByteArraySerializer(), new ByteArraySerializer()), origin);
    }

    /** The settings that two clients must have in common to share a connection. */
    static Map<String, Object> identity(AppSettings settings) {
        Map<String, Object> identity = new HashMap<>(settings.values());
        identity.keySet()
                .removeIf(key ->
                        !key.equals(HOST_SETTING) && HOW_TO_CONNECT.stream().noneMatch(key::startsWith));
        return identity;
    }

    Origin origin() {
        return origin;
    }

    Future<?> send(String topic, byte[] key, byte @Nullable [] value) {
        return producer.send(new ProducerRecord<>(topic, key, value));
    }

    @Override
    public void close() {
        try {
            producer.close(Duration.ZERO);
        } catch (InterruptException e) {
            // Kafka has closed the producer all the same; only the wait for its thread was cut short.
            Thread.currentThread().interrupt();
        }
    }

    /**
     * Leaves out the caller's tuning, transactions, interceptors and reporters. Settings that Kafka does not know stay,
     * since a login handler or a key store plug-in may read them.
     */
    private static Map<String, Object> howToConnect(Map<String, Object> given) {
        Map<String, Object> settings = new HashMap<>(given);
        settings.keySet()
                .removeIf(key -> HOW_TO_CONNECT.stream().noneMatch(key::startsWith)
                        && (ProducerConfig.configNames().contains(key)
                                || ConsumerConfig.configNames().contains(key)));
        settings.put("client.id", "headwater-metadata");
        settings.put("metric.reporters", "");
        settings.put("enable.metrics.push", false);
        settings.put("request.timeout.ms", TIMEOUT_MILLIS);
        // Each failed attempt is a warning in the host's log.
        settings.put("reconnect.backoff.ms", 1_000);
        settings.put("reconnect.backoff.max.ms", 10_000);
        return settings;
    }

    private static String host(AppSettings settings) {
        String named = settings.text(HOST_SETTING);
        if (named != null) {
            return named;
        }
        try {
            return InetAddress.getLocalHost().getHostName();
        } catch (UnknownHostException e) {
            // The machine has a name but no address for it; the message is "name: reason".
            return Objects.requireNonNullElse(e.getMessage(), "unknown").split(":", 2)[0];
        }
    }
}
