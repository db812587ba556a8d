package io.headwater.lineage;

import io.headwater.lineage.graph.Estate;
import io.headwater.lineage.rest.Routes;
import java.time.Clock;
import java.time.ZoneOffset;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.TestInstance;

/** Tests of the routes over an estate that is new for each, without Kafka. The time is always second {@link #NOW}. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
abstract class InMemory {
    static final int NOW = 1000;

    volatile Estate estate;
    final Api api = new Api(config -> new Routes(
                    () -> estate, entries -> entries.forEach(entry -> estate.add(entry.revision())))
            .addTo(config.routes));

    @BeforeEach
    void empty() {
        emptyWith(Map.of());
    }

    void emptyWith(Map<String, String> aliases) {
        estate = new Estate(aliases, Clock.fixed(TestEvent.ORIGIN.plusSeconds(NOW), ZoneOffset.UTC));
    }

    @AfterAll
    void stop() {
        api.close();
    }
}
