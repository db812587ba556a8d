package io.headwater.runtime;

import static io.headwater.testing.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import io.headwater.testing.TestKafka;
import io.headwater.wire.TopicRegistry;
import java.util.HashSet;
import java.util.Set;
import org.junit.jupiter.api.Test;

class ElectionTest {
    @Test
    void topicsAreSharedWholeAndReturnWhenAnInstanceLeaves() {
        TestKafka kafka = TestKafka.shared();
        Set<String> topics = Set.of("a", "b", "c", "d");
        topics.forEach(topic -> kafka.createTopic(topic, 2));
        try (Cluster cluster = new Cluster(kafka.settings(), new TopicRegistry(kafka.settings()))) {
            ServiceContext context = new ServiceContext(cluster, "election", new ScriptedService());
            try (Election first = new Election(context)) {
                first.standFor(topics);
                eventually(() -> assertThat(first.owned()).isEqualTo(topics));
                try (Election second = new Election(context)) {
                    second.standFor(topics);
                    eventually(() -> {
                        Set<String> rest = new HashSet<>(topics);
                        rest.removeAll(first.owned());
                        assertThat(second.owned()).hasSize(2).isEqualTo(rest);
                    });
                }
                eventually(() -> assertThat(first.owned()).isEqualTo(topics));
            }
        }
    }
}
