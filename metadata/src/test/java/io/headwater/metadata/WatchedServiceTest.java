package io.headwater.metadata;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class WatchedServiceTest {
    private static final Map<String, String> KAFKA = Map.of("bootstrap.servers", "broker.example.test:9092");

    @Test
    void anInstanceThatHasMetFewerInputsDoesNotReplaceAFullerFlow() {
        assertThat(flows("partial", topics("in", 1), Set.of("out")).get(0).id())
                .isNotEqualTo(
                        flows("partial", topics("in", 2), Set.of("out")).get(0).id())
                .isEqualTo(
                        flows("partial", topics("in", 1), Set.of("out")).get(0).id());
    }

    @Test
    void pastTheLimitOfPairsEveryTopicIsStillShown() {
        assertThat(flows("wide", topics("in", 400), topics("out", 250)))
                .hasSize(250)
                .allMatch(flow -> flow.inputs().size() == 400);
        List<Flow> unlinked = flows("wide", topics("in", 400), topics("out", 251));
        assertThat(unlinked)
                .filteredOn(flow -> flow.output() != null)
                .hasSize(251)
                .allMatch(flow -> flow.inputs().isEmpty());
        assertThat(unlinked)
                .filteredOn(flow -> flow.output() == null)
                .flatMap(Flow::inputs)
                .hasSize(400);
    }

    @Test
    void aConsumerThatDeclaresItsTableHasNoOtherFlowForThatTopic() {
        AppLineage lineage =
                AppLineage.of(Map.of("group.id", "archiver", "bootstrap.servers", KAFKA.get("bootstrap.servers")));
        lineage.declare(
                Flow.opaque("archive", List.of(lineage.topic("in0")), Dataset.of("s3", "bucket", 0, "archive")));
        assertThat(flows("archiver", topics("in", 2), Set.of()))
                .extracting(flow -> flow.inputs() + " > " + flow.output())
                .containsExactlyInAnyOrder(
                        "[kafka://broker.example.test:9092/in0] > s3://bucket/archive",
                        "[kafka://broker.example.test:9092/in1] > null");
    }

    private static List<Flow> flows(String name, NavigableSet<String> inputs, Set<String> outputs) {
        WatchedService service =
                new WatchedService(ServiceReport::unpublished, new AppSettings(KAFKA), "kafka", name, "client");
        service.declare(inputs, outputs);
        return service.report().flows();
    }

    private static NavigableSet<String> topics(String prefix, int count) {
        return IntStream.range(0, count).mapToObj(i -> prefix + i).collect(Collectors.toCollection(TreeSet::new));
    }
}
