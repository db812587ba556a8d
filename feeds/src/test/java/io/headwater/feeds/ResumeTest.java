package io.headwater.feeds;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.headwater.runtime.Cluster;
import io.headwater.schematypes.Change;
import io.headwater.schematypes.ChangeType;
import io.headwater.schematypes.TableSchema;
import io.headwater.testing.TestKafka;
import io.headwater.wire.Topics;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class ResumeTest {
    private static final TableSchema T = Site.table("t", "a");

    private final Site site = new Site();

    @AfterEach
    void closeSite() {
        site.close();
    }

    @Test
    void eachPositionGivesExactlyTheRecordsAfterItOnAnotherServer() throws InterruptedException {
        Random random = new Random(8);
        List<String> topics = List.of(site.topic("t0", 3), site.topic("t1", 2), site.topic("t2", 1));
        List<TableSchema> tables = new ArrayList<>(List.of(Site.table("t0"), Site.table("t1"), Site.table("t2")));
        IntStream.range(0, 3).forEach(t -> site.mark(topics.get(t), ChangeType.SCHEMA, tables.get(t)));
        List<String> written = new ArrayList<>();
        for (long id = 0; id < 50; id++) {
            int t = random.nextInt(3);
            int dice = random.nextInt(8);
            if (dice == 0) {
                site.mark(topics.get(t), ChangeType.TRUNCATE, tables.get(t));
                written.add("TRUNCATE t" + t);
            } else if (dice == 1) {
                tables.set(t, Site.table("t" + t, "c" + id));
                site.mark(
                        topics.get(t),
                        random.nextBoolean() ? ChangeType.SCHEMA : ChangeType.SNAPSHOT_START,
                        tables.get(t));
                written.add("DDL t" + t);
            } else {
                Object[] row =
                        Arrays.copyOf(new Object[] {id}, tables.get(t).columns().size());
                site.write(topics.get(t), random.nextInt(3 - t), ChangeType.INSERT, tables.get(t), row);
                written.add("INSERT t" + t + " " + id);
            }
        }
        site.write(site.topic("t", 1), 0, ChangeType.DELETE, T, 0L, null);
        written.add("DELETE t 0");

        List<JsonNode> all = site.read(site.serve(site.feed()), "earliest").changesUntil("DELETE t 0");

        assertThat(all).map(Reader::brief).isEqualTo(written);
        String other = site.serve(site.feed());
        for (int i = 0; i < all.size() - 1; i++) {
            assertThat(site.read(other, pos(all, i)).changesUntil("DELETE t 0"))
                    .isEqualTo(all.subList(i + 1, all.size()));
        }
    }

    @Test
    void partitionsThatDoNotFitIntoTheCacheKeepTheirOrderAndShareTheirMarks() throws InterruptedException {
        String topic = site.topic("t", 6);
        for (long id = 0; id < 60; id++) {
            if (id == 40) {
                site.mark(topic, ChangeType.TRUNCATE, T);
            }
            site.write(topic, (int) id % 6, ChangeType.INSERT, T, id, "");
        }
        site.mark(topic, ChangeType.SCHEMA, Site.table("t"));
        String server = site.serve(100, 12 << 10, site.feed());

        List<JsonNode> all = site.read(server, "earliest").changesUntil("DDL t");

        assertThat(all).hasSize(62).doesNotHaveDuplicates();
        assertThat(all.subList(0, 40)).allMatch(record -> record.at("/after/id").asLong(99) < 40);
        assertThat(all.stream()
                        .filter(record -> record.has("after"))
                        .map(record -> record.at("/after/id").asLong())
                        .collect(Collectors.groupingBy(id -> id % 6))
                        .values())
                .allSatisfy(ids -> assertThat(ids).isSorted());
        assertThat(Reader.brief(all.get(40))).isEqualTo("TRUNCATE t");
        assertThat(site.read(server, pos(all, 6)).briefsUntil("DDL t"))
                .containsExactlyInAnyOrderElementsOf(
                        all.stream().skip(7).map(Reader::brief).toList());
    }

    @Test
    void aMarkWaitsForAPartitionThatIsBehind() throws InterruptedException {
        String topic = site.topic("t", 2);
        Change early = site.change(ChangeType.INSERT, T, 1L, "");
        Change truncate = site.change(ChangeType.TRUNCATE, T);
        site.send(site.record(topic, 0, truncate));
        site.write(topic, 0, ChangeType.INSERT, T, 2L, "");
        site.write(site.topic("u", 1), 0, ChangeType.INSERT, Site.table("u"), 9L);
        Reader reader = site.read(site.serve(site.feed()), "earliest");
        assertThat(reader.briefsUntil("INSERT u 9")).hasSize(1);

        site.send(site.record(topic, 1, early));
        site.send(site.record(topic, 1, truncate));

        assertThat(reader.briefsUntil("INSERT t 2"))
                .containsExactly("INSERT u 9", "INSERT t 1", "TRUNCATE t", "INSERT t 2");
    }

    @Test
    void aMarkThatHasExpiredInSomePartitionsIsSentOnceAndInItsPlace() throws InterruptedException {
        String topic = site.topic("t", 3);
        site.write(topic, 0, ChangeType.INSERT, T, 1L, "");
        site.mark(topic, ChangeType.TRUNCATE, T);
        site.write(topic, 1, ChangeType.INSERT, T, 2L, "");
        site.write(topic, 0, ChangeType.INSERT, T, 3L, "");
        site.expire(topic, 1, 1);
        site.expire(topic, 2, 1);

        assertThat(site.read(site.serve(site.feed()), "earliest").briefsUntil("INSERT t 3"))
                .containsExactly("INSERT t 1", "TRUNCATE t", "INSERT t 2", "INSERT t 3");
    }

    @Test
    void onlyCommittedRecordsAreSentAndTheirMarkersAreNoGap() throws InterruptedException {
        String topic = site.topic("t", 1);
        Map<String, Object> settings = Cluster.withDefaults(TestKafka.shared().settings());
        settings.put("transactional.id", site.name);
        try (var producer = new KafkaProducer<>(settings, new ByteArraySerializer(), new ByteArraySerializer())) {
            producer.initTransactions();
            producer.beginTransaction();
            Topics.await(producer.send(site.record(topic, 0, site.change(ChangeType.INSERT, T, 1L, ""))));
            producer.abortTransaction();
            producer.beginTransaction();
            Topics.await(producer.send(site.record(topic, 0, site.change(ChangeType.INSERT, T, 2L, ""))));
            producer.commitTransaction();
        }
        String server = site.serve(site.feed());
        List<JsonNode> all = site.read(server, "earliest").changesUntil("INSERT t 2");
        assertThat(all).hasSize(1);

        site.expire(topic, 0, 4);
        site.write(topic, 0, ChangeType.INSERT, T, 3L, "");

        assertThat(site.read(server, pos(all, 0)).briefsUntil("INSERT t 3")).hasSize(1);
    }

    @Test
    void aPositionWhoseRecordsAreGoneIsRefused() throws InterruptedException {
        String topic = site.topic("t", 1);
        LongStream.range(0, 3).forEach(id -> site.write(topic, 0, ChangeType.INSERT, T, id, ""));
        String server = site.serve(site.feed());
        Reader connected = site.read(server, "earliest");
        List<JsonNode> all = connected.changesUntil("INSERT t 2");

        site.expire(topic, 0, 2);

        assertThat(Reader.refusal(server, site.name, pos(all, 0)))
                .startsWith("410")
                .contains(topic, "are gone");
        assertThat(Reader.refusal(server, site.name, "2020-01-01T00:00:00Z"))
                .startsWith("410")
                .contains("expired");
        assertThat(site.read(server, pos(all, 1)).briefsUntil("INSERT t 2")).hasSize(1);

        site.deleteTopic(topic);
        site.topic("t", 1);
        LongStream.range(5, 10).forEach(id -> site.write(topic, 0, ChangeType.INSERT, T, id, ""));

        assertThat(Reader.refusal(server, site.name, pos(all, 2)))
                .startsWith("410")
                .contains("created again", topic);
        assertThat(connected.end()).startsWith("4410").contains(topic, "are gone");
        assertThat(connected.changesUntil("ERROR")).isEqualTo(all);
        assertThat(site.read(server, "earliest").briefsUntil("INSERT t 9")).hasSize(5);
    }

    @Test
    void nowAndATimeLeaveOutWhatCameBeforeAndNewTopicsJoin() throws InterruptedException {
        String topic = site.topic("t", 2);
        LongStream.rangeClosed(1, 4).forEach(id -> site.write(topic, (int) id % 2, ChangeType.INSERT, T, id, ""));
        String server = site.serve(site.feed());
        Reader now = site.read(server, "NOW");
        String third = site.epoch.plusSeconds(3).atOffset(ZoneOffset.ofHours(2)).toString();
        List<JsonNode> since = site.read(server, third).changesUntil("INSERT t 4");
        assertThat(since).map(Reader::brief).containsExactly("INSERT t 3", "INSERT t 4");

        site.write(site.topic("u", 1), 0, ChangeType.INSERT, Site.table("u"), 5L);

        assertThat(now.briefsUntil("INSERT u 5")).hasSize(1);
        assertThat(site.read(server, pos(since, 0)).briefsUntil("INSERT u 5"))
                .containsExactly("INSERT t 4", "INSERT u 5");
    }

    @Test
    void aBadBeginIsRefusedWithItsCause() throws InterruptedException {
        site.write(site.topic("t", 1), 0, ChangeType.INSERT, T, 1L, "");
        String server = site.serve(site.feed());
        String pos = pos(site.read(server, "earliest").changesUntil("INSERT t 1"), 0);

        for (int cut = 2; cut < pos.length(); cut++) {
            assertThat(Reader.refusal(server, site.name, pos.substring(0, cut)))
                    .startsWith("400")
                    .contains("whole pos");
        }
        assertThat(Reader.refusal(server, site.name, "2" + pos.substring(1))).contains("format 2", "Upgrade");
        assertThat(Reader.refusal(server, site.name, "")).startsWith("400");
        assertThat(Reader.refusal(server, site.name, "2027-01-01T10:00:00")).contains("with its zone");
        assertThat(Reader.refusal(server, site.name, "now&start=now")).contains("one parameter");
        assertThat(Reader.refusal(server, site.name + "x", "now"))
                .startsWith("404")
                .contains("Did you mean");
    }

    private static String pos(List<JsonNode> records, int index) {
        return records.get(index).get("pos").asText();
    }
}
