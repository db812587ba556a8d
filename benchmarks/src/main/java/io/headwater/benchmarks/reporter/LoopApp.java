package io.headwater.benchmarks.reporter;

import java.lang.management.ManagementFactory;
import java.lang.management.ThreadMXBean;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Properties;
import java.util.concurrent.atomic.LongAdder;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.apache.kafka.common.serialization.Serdes;
import org.apache.kafka.streams.KafkaStreams;
import org.apache.kafka.streams.StreamsBuilder;

/**
 * An app that does nothing but write each record back to the topic it came from, so it never runs dry and all its time
 * is Kafka's. Prints its records a second, the share of its CPU time that the reporter's threads took, and their CPU
 * seconds during the warm-up.
 */
final class LoopApp {
    static final String RESULT = "result ";

    private static final int CIRCULATING = 200_000;
    private static final LongAdder RECORDS = new LongAdder();

    enum Kind {
        STREAMS,
        CLIENTS
    }

    private LoopApp() {}

    /** Takes the broker, the topic, the kind, {@code metric.reporters}, and the seconds to warm up and to measure. */
    public static void main(String[] arguments) throws InterruptedException {
        String topic = arguments[1];
        Properties settings = new Properties();
        settings.put("bootstrap.servers", arguments[0]);
        settings.put("compression.type", "lz4");
        settings.put("auto.offset.reset", "earliest");
        seed(settings, topic);
        settings.put("metric.reporters", arguments[3]);
        if (Kind.valueOf(arguments[2]) == Kind.STREAMS) {
            startStreams(settings, topic);
        } else {
            new Thread(() -> loop(settings, topic)).start();
        }

        Thread.sleep(Long.parseLong(arguments[4]) * 1000);
        long reporterBefore = reporterNanos();
        long processBefore = processNanos();
        long start = System.nanoTime();
        RECORDS.reset();
        Thread.sleep(Long.parseLong(arguments[5]) * 1000);
        double rate = RECORDS.sum() / ((System.nanoTime() - start) / 1e9);
        double share = (double) (reporterNanos() - reporterBefore) / (processNanos() - processBefore);
        System.out.println(RESULT + rate + " " + share + " " + reporterBefore / 1e9);
        Runtime.getRuntime().halt(0);
    }

    @SuppressWarnings("FutureReturnValueIgnored") // A lost record only means one fewer in the loop.
    private static void seed(Properties settings, String topic) {
        try (var producer = new KafkaProducer<>(settings, new ByteArraySerializer(), new ByteArraySerializer())) {
            for (int i = 0; i < CIRCULATING; i++) {
                producer.send(new ProducerRecord<>(topic, new byte[100]));
            }
        }
    }

    private static void startStreams(Properties settings, String topic) {
        settings.put("application.id", topic);
        settings.put("state.dir", "state");
        settings.put("default.key.serde", Serdes.ByteArraySerde.class);
        settings.put("default.value.serde", Serdes.ByteArraySerde.class);
        StreamsBuilder builder = new StreamsBuilder();
        builder.stream(topic).peek((key, value) -> RECORDS.increment()).to(topic);
        new KafkaStreams(builder.build(), settings).start();
    }

    @SuppressWarnings("FutureReturnValueIgnored")
    private static void loop(Properties settings, String topic) {
        settings.put("group.id", topic);
        try (var consumer = new KafkaConsumer<>(settings, new ByteArrayDeserializer(), new ByteArrayDeserializer());
                var producer = new KafkaProducer<>(settings, new ByteArraySerializer(), new ByteArraySerializer())) {
            consumer.subscribe(List.of(topic));
            while (true) {
                var records = consumer.poll(Duration.ofSeconds(1));
                records.forEach(record -> producer.send(new ProducerRecord<>(topic, record.value())));
                RECORDS.add(records.count());
            }
        }
    }

    /** The reporter's own threads and its producer's all have {@code headwater-} in their names. */
    private static long reporterNanos() {
        ThreadMXBean threads = ManagementFactory.getThreadMXBean();
        return Arrays.stream(threads.getThreadInfo(threads.getAllThreadIds()))
                .filter(thread -> thread != null && thread.getThreadName().contains("headwater-"))
                .mapToLong(thread -> threads.getThreadCpuTime(thread.getThreadId()))
                .sum();
    }

    private static long processNanos() {
        return ProcessHandle.current().info().totalCpuDuration().orElseThrow().toNanos();
    }
}
