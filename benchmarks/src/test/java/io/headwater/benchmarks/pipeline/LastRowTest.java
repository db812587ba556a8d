package io.headwater.benchmarks.pipeline;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.headwater.benchmarks.BrokerProcess;
import io.headwater.benchmarks.Child;
import io.headwater.benchmarks.Launcher;
import io.headwater.benchmarks.Workspace;
import io.headwater.testing.TestDatabase;
import io.headwater.testing.TestPostgres;
import java.nio.file.Path;
import java.util.Map;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.serialization.StringSerializer;
import org.junit.jupiter.api.Test;

/** A contender gets a time only for the right rows. */
class LastRowTest {
    @Test
    void marksAndAbortedRowsAreNotCounted() throws Exception {
        try (Workspace workspace = new Workspace("test")) {
            BrokerProcess broker = new BrokerProcess(workspace);
            Contender headwater = new HeadwaterContender(workspace, "", new Launcher.Headwater(Path.of("unused"), ""));
            TopicWatch exact = workspace.own(new TopicWatch(broker, "rows", headwater::isRow));
            TopicWatch fewer = workspace.own(new TopicWatch(broker, "rows", headwater::isRow));
            Child writer = workspace.start("writer", new ProcessBuilder("cat"));
            broker.createTopic("rows", 1);
            try (KafkaProducer<String, String> producer = new KafkaProducer<>(
                    Map.of("bootstrap.servers", broker.bootstrapServers(), "transactional.id", "writer"),
                    new StringSerializer(),
                    new StringSerializer())) {
                producer.initTransactions();
                send(producer, "[9]");
                producer.abortTransaction();
                send(producer, null, "[1]", "[2]", "[]");
                producer.commitTransaction();
            }

            assertThat(exact.awaitRows(2, writer)).isPositive();
            assertThatThrownBy(() -> fewer.awaitRows(1, writer)).hasMessageContaining("wrote 2 rows in place of 1");
        }
    }

    @Test
    void aTargetMayHaveMoreColumnsButNoOtherValue() throws Exception {
        try (Workspace workspace = new Workspace("test")) {
            TestDatabase database = TestPostgres.shared().database();
            Orders orders = new Orders(workspace, database, 1000);
            Child writer = workspace.start("writer", new ProcessBuilder("cat"));

            database.execute("ALTER TABLE orders ADD origin text DEFAULT 'shop'");
            assertThat(orders.awaitCopy(database, writer)).isPositive();

            database.execute("UPDATE orders SET amount = amount + 0.01 WHERE id = 7");
            assertThatThrownBy(() -> orders.awaitCopy(database, writer)).hasMessageContaining("but the source has");
        }
    }

    private static void send(KafkaProducer<String, String> producer, String... keys) throws Exception {
        producer.beginTransaction();
        for (String key : keys) {
            producer.send(new ProducerRecord<>("rows", key, "value")).get();
        }
    }
}
