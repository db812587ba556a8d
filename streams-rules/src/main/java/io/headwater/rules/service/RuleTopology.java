package io.headwater.rules.service;

import io.headwater.metadata.ServiceReport;
import io.headwater.rules.steps.RuleSet;
import io.headwater.wire.SchemaRegistry;
import java.util.Optional;
import java.util.Set;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.apache.kafka.streams.AutoOffsetReset;
import org.apache.kafka.streams.Topology;
import org.apache.kafka.streams.processor.StreamPartitioner;
import org.apache.kafka.streams.processor.TopicNameExtractor;
import org.apache.kafka.streams.processor.api.ProcessorSupplier;

/** A rule service as a Kafka Streams topology. It keeps no state. */
final class RuleTopology {
    private RuleTopology() {}

    @SuppressWarnings("removal") // The one abstract method of a partitioner is deprecated.
    static Topology of(
            RuleSet rules,
            String requests,
            int partitions,
            SchemaRegistry registry,
            ServiceReport report,
            Surroundings outside,
            Halt halt) {
        ByteArrayDeserializer bytes = new ByteArrayDeserializer();
        ProcessorSupplier<byte[], byte[], byte[], RuleProcessor.Outgoing> processors =
                () -> new RuleProcessor(rules, registry, report, outside, halt);
        TopicNameExtractor<byte[], RuleProcessor.Outgoing> topic = (key, outgoing, context) -> outgoing.topic();
        // With a partitioner, Kafka Streams asks for the topic's partitions at every record.
        StreamPartitioner<byte[], RuleProcessor.Outgoing> partition =
                partitions == 1 ? null : (name, key, outgoing, count) -> Optional.of(Set.of(outgoing.partition()));
        // An offset that is gone must stop the service, so it commits its first offsets itself and has no reset.
        return new Topology()
                .addSource(AutoOffsetReset.none(), "input", bytes, bytes, rules.from())
                .addSource(AutoOffsetReset.earliest(), "replay", bytes, bytes, requests)
                .addProcessor("rules", processors, "input", "replay")
                .addSink(
                        "outputs",
                        topic,
                        new ByteArraySerializer(),
                        (name, outgoing) -> outgoing.value(),
                        partition,
                        "rules");
    }
}
