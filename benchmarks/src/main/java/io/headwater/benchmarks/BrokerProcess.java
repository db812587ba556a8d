package io.headwater.benchmarks;

import io.headwater.testing.TestKafka;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.ExecutionException;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.apache.kafka.common.serialization.ByteArraySerializer;

/** A Kafka broker with Kafka's default flushing, in a JVM of its own, warmed up so that no contender pays for that. */
public final class BrokerProcess {
    private static final String WARM_UP = "warm-up";
    private static final int WARM_UP_ROUNDS = 100;
    private static final int RECORDS_A_ROUND = 5000;

    private final String bootstrapServers;
    private final Admin admin;

    public BrokerProcess(Workspace workspace) throws IOException, InterruptedException, ExecutionException {
        Path address = workspace.file("broker.address");
        workspace
                .start(
                        "broker",
                        new ProcessBuilder(
                                Jdk.current().java(),
                                "-Xms1g",
                                "-Xmx1g",
                                "-XX:+UseParallelGC",
                                "-cp",
                                System.getProperty("java.class.path"),
                                BrokerProcess.class.getName(),
                                address.toString()))
                .await(() -> Files.exists(address) && Files.size(address) > 0);
        bootstrapServers = Files.readString(address);
        admin = workspace.own(Admin.create(Map.of("bootstrap.servers", bootstrapServers)));
        warmUp();
    }

    /** The broker's side: writes its address to the named file, and runs until the benchmark stops it or dies. */
    public static void main(String[] arguments) throws IOException {
        TestKafka kafka = TestKafka.shared();
        Files.writeString(Path.of(arguments[0]), kafka.bootstrapServers());
        System.in.readAllBytes();
        System.exit(0);
    }

    public String bootstrapServers() {
        return bootstrapServers;
    }

    /** The lines of a pipeline file that lead to this broker. */
    public String section() {
        return "kafka: {bootstrap.servers: \"" + bootstrapServers + "\"}\nschema-registry: built-in\n";
    }

    public Admin admin() {
        return admin;
    }

    public void createTopic(String name, int partitions) throws InterruptedException, ExecutionException {
        admin.createTopics(List.of(new NewTopic(name, partitions, (short) 1)))
                .all()
                .get();
    }

    /** A consumer of committed records that starts at the beginning, with these further settings. */
    public KafkaConsumer<byte[], byte[]> consumer(Map<String, Object> further) {
        Map<String, Object> settings = new HashMap<>(further);
        settings.put("bootstrap.servers", bootstrapServers);
        settings.put("isolation.level", "read_committed");
        settings.put("auto.offset.reset", "earliest");
        settings.put("fetch.max.wait.ms", "10");
        return new KafkaConsumer<>(settings, new ByteArrayDeserializer(), new ByteArrayDeserializer());
    }

    /** Takes compressed records through plain and transactional writes and a consumer group. */
    private void warmUp() throws InterruptedException, ExecutionException {
        createTopic(WARM_UP, 1);
        Map<String, Object> settings =
                new HashMap<>(Map.of("bootstrap.servers", bootstrapServers, "compression.type", "lz4"));
        settings.put("batch.size", 1 << 16);
        Random random = new Random(1);
        try (KafkaProducer<byte[], byte[]> plain = producer(settings)) {
            settings.put("transactional.id", WARM_UP);
            try (KafkaProducer<byte[], byte[]> transactional = producer(settings)) {
                transactional.initTransactions();
                for (int round = 0; round < WARM_UP_ROUNDS; round += 2) {
                    send(plain, random);
                    transactional.beginTransaction();
                    send(transactional, random);
                    transactional.commitTransaction();
                }
            }
        }
        try (KafkaConsumer<byte[], byte[]> consumer = consumer(Map.of("group.id", WARM_UP))) {
            consumer.subscribe(List.of(WARM_UP));
            int left = WARM_UP_ROUNDS * RECORDS_A_ROUND;
            while (left > 0) {
                left -= consumer.poll(Duration.ofSeconds(1)).count();
            }
        }
        admin.deleteTopics(List.of(WARM_UP)).all().get();
    }

    private static KafkaProducer<byte[], byte[]> producer(Map<String, Object> settings) {
        return new KafkaProducer<>(settings, new ByteArraySerializer(), new ByteArraySerializer());
    }

    @SuppressWarnings("FutureReturnValueIgnored") // Every record is read back.
    private static void send(KafkaProducer<byte[], byte[]> producer, Random random) {
        for (int i = 0; i < RECORDS_A_ROUND; i++) {
            String key = Long.toString(random.nextLong());
            producer.send(new ProducerRecord<>(
                    WARM_UP,
                    key.getBytes(StandardCharsets.UTF_8),
                    key.repeat(15).getBytes(StandardCharsets.UTF_8)));
        }
    }
}
