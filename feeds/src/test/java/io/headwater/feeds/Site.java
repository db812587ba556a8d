package io.headwater.feeds;

import static io.headwater.testing.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import io.headwater.runtime.Cluster;
import io.headwater.schematypes.Change;
import io.headwater.schematypes.ChangeType;
import io.headwater.schematypes.Column;
import io.headwater.schematypes.ColumnType;
import io.headwater.schematypes.Origin;
import io.headwater.schematypes.TableSchema;
import io.headwater.testing.Scratch;
import io.headwater.testing.TestKafka;
import io.headwater.wire.ChangeSerializer;
import io.headwater.wire.SharedTopics;
import io.headwater.wire.TopicRegistry;
import io.headwater.wire.Topics;
import io.javalin.Javalin;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.admin.RecordsToDelete;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.header.internals.RecordHeaders;
import org.apache.kafka.common.utils.Utils;

/** Topics that a test writes by hand, and servers that feed from them. */
final class Site implements AutoCloseable {
    final Instant epoch = Instant.now().minusSeconds(3600).truncatedTo(ChronoUnit.SECONDS);

    final String name = Scratch.name("feed");
    final Cluster cluster = connect();
    private final Deque<AutoCloseable> opened = new ArrayDeque<>(List.of(cluster));
    private final ChangeSerializer values = new ChangeSerializer(cluster.registry());
    private final KafkaProducer<byte[], byte[]> producer =
            keep(TestKafka.shared().producer());
    private long position;

    /** A table whose key is {@code id}, with a text column of each further name. */
    static TableSchema table(String name, String... columns) {
        return TableSchema.of(
                name,
                1,
                Stream.concat(
                                Stream.of(Column.of("id", ColumnType.BIGINT)),
                                Stream.of(columns).map(column -> Column.of(column, ColumnType.TEXT)))
                        .toArray(Column[]::new));
    }

    /** All topics of this site. */
    Feed feed() {
        return Feed.of(name, name + ".*");
    }

    Feed feed(List<String> tables, List<String> operations, Map<String, List<String>> where) {
        return new Feed(name, feed().topics(), tables, operations, where, false, true);
    }

    String topic(String suffix, int partitions) {
        Topics.ensure(cluster.admin(), List.of(new NewTopic(name + "." + suffix, partitions, (short) 1)));
        return name + "." + suffix;
    }

    void deleteTopic(String topic) {
        Topics.await(cluster.admin().deleteTopics(List.of(topic)).all());
        eventually(() ->
                assertThat(Topics.describe(cluster.admin(), List.of(topic))).isEmpty());
    }

    void expire(String topic, int partition, long before) {
        Topics.await(cluster.admin()
                .deleteRecords(Map.of(new TopicPartition(topic, partition), RecordsToDelete.beforeOffset(before)))
                .all());
    }

    /** The nth was committed n seconds after {@link #epoch}. */
    Change change(ChangeType type, TableSchema table, Object... row) {
        Instant time = epoch.plusSeconds(++position);
        Origin origin =
                new Origin("erp", "x" + position, null, String.format(Locale.ROOT, "%08d", position), time, time);
        return type == ChangeType.COMMIT
                ? SharedTopics.commitMark(origin)
                : type.isMark() ? Change.mark(type, table, origin) : new Change(type, table, row, null, origin, null);
    }

    ProducerRecord<byte[], byte[]> record(String topic, int partition, Change change) {
        RecordHeaders headers = new RecordHeaders();
        if (topic.endsWith(".shared")) {
            headers.add(SharedTopics.HEADER);
        }
        return new ProducerRecord<>(topic, partition, (byte[]) null, values.serialize(topic, headers, change), headers);
    }

    void send(ProducerRecord<byte[], byte[]> record) {
        var sent = producer.send(record);
        producer.flush();
        Topics.await(sent);
    }

    void write(String topic, int partition, ChangeType type, TableSchema table, Object... row) {
        send(record(topic, partition, change(type, table, row)));
    }

    void mark(String topic, ChangeType type, TableSchema table) {
        Change mark = change(type, table);
        producer.partitionsFor(topic).forEach(partition -> send(record(topic, partition.partition(), mark)));
    }

    /** Starts a server, and returns its host and port. A body names the one topic of its feed. */
    String serve(int maxClients, long cacheBytes, Feed... fromFile) {
        Feeds feeds = keep(new Feeds(keep(connect()), "test", List.of(fromFile), Feed::of, maxClients, cacheBytes));
        Javalin server = Javalin.create(feeds::addRoutes).start("127.0.0.1", 0);
        keep(server::stop);
        return "127.0.0.1:" + server.port();
    }

    String serve(Feed... fromFile) {
        return serve(100, 32 << 20, fromFile);
    }

    Reader read(String server, String begin) {
        return keep(new Reader(server, name, begin, true));
    }

    <T extends AutoCloseable> T keep(T resource) {
        opened.push(resource);
        return resource;
    }

    @Override
    public void close() {
        opened.forEach(resource -> Utils.closeQuietly(resource, "a part of the site"));
    }

    private static Cluster connect() {
        Map<String, Object> kafka = TestKafka.shared().settings();
        return new Cluster(kafka, new TopicRegistry(Cluster.withDefaults(kafka)));
    }
}
