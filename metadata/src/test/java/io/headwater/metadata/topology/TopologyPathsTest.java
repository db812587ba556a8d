package io.headwater.metadata.topology;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import org.apache.kafka.streams.StreamsBuilder;
import org.apache.kafka.streams.Topology;
import org.apache.kafka.streams.kstream.Consumed;
import org.apache.kafka.streams.kstream.GlobalKTable;
import org.apache.kafka.streams.kstream.JoinWindows;
import org.apache.kafka.streams.kstream.KStream;
import org.apache.kafka.streams.kstream.KTable;
import org.apache.kafka.streams.kstream.Materialized;
import org.apache.kafka.streams.kstream.Named;
import org.apache.kafka.streams.kstream.Produced;
import org.apache.kafka.streams.kstream.TableJoined;
import org.junit.jupiter.api.Test;

class TopologyPathsTest {
    private final StreamsBuilder builder = new StreamsBuilder();
    private TopologyText text;

    @Test
    void pathsThatDoNotMeetStayApart() {
        stream("a").to("x");
        builder.stream(List.of("b.1", "b-2")).to("y");
        stream("c").foreach((key, value) -> {});
        assertThat(paths().feeds()).hasToString("{x=[a], y=[b-2, b.1]}");
        assertThat(paths().inputs()).containsExactly("a", "b-2", "b.1", "c");
    }

    @Test
    void aBranchBeforeAMergeGetsOnlyItsOwnInput() {
        KStream<String, String> a = stream("a");
        a.to("x");
        a.merge(stream("b")).to("y");
        assertThat(paths().feeds()).hasToString("{x=[a], y=[a, b]}");
    }

    @Test
    void repartitionTopicsAreWalkedThroughAndTheAppsOwnAreNot() {
        stream("a")
                .groupBy((key, value) -> value)
                .count(Materialized.as("n"))
                .toStream()
                .to("middle");
        stream("middle").to("x");
        assertThat(paths().feeds()).hasToString("{middle=[a], x=[middle]}");
        assertThat(paths().internalTopics()).containsExactly("n-repartition");
    }

    @Test
    void aTopicOfTheAppThatIsNamedLikeAnInternalOneShowsOnceItIsSeen() {
        stream("a").to("my-repartition", Produced.as("sink"));
        stream("my-repartition").to("x");
        assertThat(TopologyPaths.of(text(), Map.of("sink", Set.of("my-repartition")))
                        .feeds())
                .hasToString("{my-repartition=[a], x=[my-repartition]}");
    }

    @Test
    void aTableFeedsItsJoinsButTheStreamsDoNotFeedEachOther() {
        KTable<String, String> table = builder.table("t");
        stream("a").join(table, String::concat).to("x");
        stream("b").leftJoin(table, String::concat).to("y");
        table.toStream().to("z");
        assertThat(paths().feeds()).hasToString("{x=[a, t], y=[b, t], z=[t]}");
    }

    @Test
    void joinsByWindowAndByForeignKeyHaveBothSides() {
        stream("a")
                .outerJoin(stream("b"), String::concat, JoinWindows.ofTimeDifferenceWithNoGrace(Duration.ofMinutes(1)))
                .to("x");
        KTable<String, String> customers = builder.table("customers");
        builder.<String, String>table("orders")
                .join(customers, order -> order, String::concat)
                .toStream()
                .to("y");
        builder.<String, String>table("returns")
                .join(builder.<String, String>table("reasons"), row -> row, String::concat, TableJoined.as("why"))
                .toStream()
                .to("z");
        assertThat(paths().feeds()).hasToString("{x=[a, b], y=[customers, orders], z=[reasons, returns]}");
        assertThat(paths().internalTopics()).hasSize(4);
    }

    @Test
    void theOnlyGlobalTableFeedsAJoinAndMayFeedCodeWithAName() {
        GlobalKTable<String, String> countries = builder.globalTable("countries");
        stream("a").join(countries, (key, value) -> value, String::concat).to("x");
        stream("b").filter((key, value) -> true).to("y");
        stream("c")
                .join(countries, (key, value) -> value, String::concat, Named.as("look-up"))
                .to("z");
        assertThat(paths().feeds()).hasToString("{x=[a, countries], y=[b], z=[c]}");
        assertThat(paths().mayFeed()).hasToString("{z=[countries]}");
    }

    @Test
    void ofTwoGlobalTablesEitherMayFeedAJoin() {
        builder.globalTable("cities");
        stream("a")
                .join(builder.<String, String>globalTable("countries"), (key, value) -> value, String::concat)
                .to("x");
        assertThat(paths().feeds()).hasToString("{x=[a]}");
        assertThat(paths().mayFeed()).hasToString("{x=[cities, countries]}");
    }

    @Test
    void patternsAndDynamicSinksAreFilledInWithWhatWasSeen() {
        builder.stream(Pattern.compile("[a-z]{2,3}\\.(in|out)-[0-9]"), Consumed.as("in"))
                .to((key, value, context) -> "to-" + key, Produced.as("out"));
        assertThat(text().all(TopologyText.Source.class))
                .extracting(TopologyText.Source::pattern)
                .containsExactly("[a-z]{2,3}\\.(in|out)-[0-9]");
        assertThat(text().description())
                .contains("Sink: out (extractor class: dynamic)")
                .doesNotContain("Lambda");
        assertThat(paths().feeds()).isEmpty();
        assertThat(TopologyPaths.of(text(), Map.of("in", Set.of("eu.in-1"), "out", Set.of("to-1", "to-2")))
                        .feeds())
                .hasToString("{to-1=[eu.in-1], to-2=[eu.in-1]}");
    }

    @Test
    void namesFromTheProcessorApiMayHoldAnything() {
        Topology topology = new Topology()
                .addSource("read (raw)", "a")
                .addSink("write, then stop", "x", "read (raw)")
                .addSink("other", "y", "read (raw)")
                .addSource("idle", "b");
        TopologyText text = TopologyText.parse(topology.describe().toString().replace("\n", "\r\n"));
        assertThat(TopologyPaths.of(text, Map.of()).feeds()).hasToString("{x=[a], y=[a]}");
        assertThat(text.all(TopologyText.Source.class))
                .extracting(TopologyText.Source::subtopology)
                .containsExactly(0, 1);
    }

    private KStream<String, String> stream(String topic) {
        return builder.stream(topic);
    }

    private TopologyText text() {
        if (text == null) {
            text = TopologyText.parse(builder.build().describe().toString());
        }
        return text;
    }

    private TopologyPaths paths() {
        return TopologyPaths.of(text(), Map.of());
    }
}
