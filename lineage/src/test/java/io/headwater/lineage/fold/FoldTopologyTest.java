package io.headwater.lineage.fold;

import static io.headwater.lineage.TestEvent.run;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.headwater.lineage.TestEvent;
import io.headwater.lineage.event.EventReader;
import io.headwater.lineage.event.Revision;
import io.headwater.lineage.event.Statement.Says;
import io.headwater.metadata.MetadataTopics;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Properties;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.apache.kafka.streams.TopologyTestDriver;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class FoldTopologyTest {
    @TempDir
    Path state;

    private List<byte[]> fold(byte[]... events) {
        Properties settings = new Properties();
        settings.put("state.dir", state.toString());
        try (TopologyTestDriver driver = new TopologyTestDriver(FoldTopology.build(), settings)) {
            driver.createInputTopic(MetadataTopics.METADATA, new ByteArraySerializer(), new ByteArraySerializer())
                    .pipeValueList(Arrays.asList(events));
            return driver.createOutputTopic(Cluster.REVISIONS, new ByteArrayDeserializer(), new ByteArrayDeserializer())
                    .readValuesToList();
        }
    }

    private static TestEvent hourly(int hour) {
        return run("job", 3600 * hour)
                .owner("ops")
                .reads("a(x int key)")
                .tag("pii", "x")
                .writes("b(y)")
                .computes("y", "x + 1", "a", "x");
    }

    @Test
    void storesAStatementOnceAndItsRepeatsAsTimeAndHash() throws IOException {
        List<byte[]> records = fold(hourly(1).bytes(), hourly(2).bytes());

        Revision first = RevisionCodec.decode(records.get(0), hash -> null);
        assertThat(first.statement()).isEqualTo(EventReader.read(hourly(1).json).statement());
        assertThat(records.get(1).length).isLessThan(100);
        assertThat(RevisionCodec.decode(records.get(1), hash -> null)).isNull();
        Revision second = RevisionCodec.decode(records.get(1), hash -> first.statement());
        assertThat(second.hash()).isEqualTo(first.hash());
        assertThat(second.time() - first.time()).isEqualTo(3_600_000_000L);
    }

    @Test
    void aMalformedRecordIsNotedAndTheNextIsFolded() throws IOException {
        List<byte[]> records = fold(
                "{}".getBytes(UTF_8), null, new byte[] {0, -1, 0, 7}, hourly(1).bytes());

        Revision first = RevisionCodec.decode(records.get(0), hash -> null);
        assertThat(first.statement().says()).isEqualTo(Says.MALFORMED);
        assertThat(first.occasion().error()).isEqualTo("eventTime is missing");
        assertThat(RevisionCodec.decode(records.get(2), hash -> first.statement())
                        .occasion()
                        .run())
                .isEqualTo("0/2");
        assertThat(RevisionCodec.decode(records.get(3), hash -> null)
                        .statement()
                        .says())
                .isEqualTo(Says.RUN);
    }

    @Test
    void refusesTheFormatOfANewerRelease() {
        byte[] record = fold(hourly(1).bytes()).get(0);
        record[0] = 2;

        assertThatThrownBy(() -> RevisionCodec.decode(record, hash -> null))
                .hasMessage("it is in format 2, and this release reads format 1");
    }
}
