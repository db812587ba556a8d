package io.headwater.fuzz;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.headwater.metadata.topology.TopologyPaths;
import io.headwater.metadata.topology.TopologyText;
import java.util.List;
import java.util.Map;

/** What Kafka Streams prints for a topology. It is read inside other people's apps, so no text may throw. */
final class TopologyTarget implements Target {
    @Override
    public List<byte[]> seeds() {
        return Target.texts("""
                Topologies:
                   Sub-topology: 0
                    Source: in (topics: [a, b-repartition])
                      --> KSTREAM-JOIN-0000000001, x, y
                    Processor: KSTREAM-JOIN-0000000001 (stores: [s])
                      --> out
                      <-- in
                    Processor: x, y (stores: [])
                      --> any
                    Sink: out (topic: b-repartition)
                    Sink: any (extractor class: Lambda@1)
                  Sub-topology: 1 for global store (will not generate tasks)
                    Source: g (topics: [a-z].*)
                      --> KTABLE-SOURCE-0000000002
                    Processor: KTABLE-SOURCE-0000000002 (stores: [s])
                      --> none
                """);
    }

    @Override
    public void take(byte[] input) {
        TopologyText text = TopologyText.parse(new String(input, UTF_8));
        TopologyPaths paths = TopologyPaths.of(text, Map.of());
        paths.feeds()
                .values()
                .forEach(inputs -> Target.require(paths.inputs().containsAll(inputs), "Only inputs feed an output"));
    }
}
