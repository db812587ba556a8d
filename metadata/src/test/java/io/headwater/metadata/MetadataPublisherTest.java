package io.headwater.metadata;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.headwater.testing.TestKafka;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.admin.Admin;
import org.junit.jupiter.api.Test;

class MetadataPublisherTest {
    private static final Duration PATIENCE = Duration.ofSeconds(90);
    private static final List<Column> COLUMNS = List.of(new Column("id", "bigint", false, true));
    private static final Dataset SALES =
            Dataset.table("postgres", "localhost", 5432, "erp.public.sales").withColumns(COLUMNS);

    private final TestKafka kafka = TestKafka.shared();

    @Test
    void publishesAServiceFromStartToEnd() throws Exception {
        Published published = new Published(kafka, "whole-life");
        Map<String, Object> settings = kafka.settings();
        settings.putAll(Map.of("headwater.host", "etl1", "transactional.id", "the-callers-own"));
        try (MetadataPublisher publisher = new MetadataPublisher(settings)) {
            ServiceReport report = publisher.service("shop", "whole-life", "producer");
            report.declare(Flow.copy("sales", SALES, publisher.topic("sales").withColumns(COLUMNS)));
            report.complete();
            report.state(ServiceState.RUNNING);
            assertThat(publisher.flush(PATIENCE)).isTrue();
            assertThat(published.status().state()).isEqualTo(ServiceState.RUNNING);

            report.declare(Flow.copy("sales", SALES, publisher.topic("sales").withColumns(COLUMNS)));
            report.addRows(7);
            report.counter("rejected").add(2);
            report.lag(3L, null);
            report.snapshot("public.sales", 7, 10L, false);
            report.close();
            assertThat(publisher.flush(PATIENCE)).isTrue();
        }

        assertThat(published.says()).containsExactly("flow", "list", "end");
        JsonNode flow = published.events().get(0);
        assertThat(flow.at("/inputs/0/facets/headwater_source/machine").asText())
                .isEqualTo("etl1");
        try (Admin admin = kafka.admin()) {
            assertThat(flow.at("/outputs/0/facets/headwater_source/clusterId").asText())
                    .isEqualTo(admin.describeCluster().clusterId().get());
        }
        InstanceStatus status = published.status();
        assertThat(status.instance().id()).isEqualTo(flow.at("/run/runId").asText());
        assertThat(status.state()).isEqualTo(ServiceState.STOPPED);
        assertThat(status.liveAt(status.time())).isFalse();
        assertThat(status.rows()).isEqualTo(7);
        assertThat(status.lagRows()).isEqualTo(3);
        assertThat(status.lagMillis()).isNull();
        assertThat(status.counters()).isEqualTo(Map.of("rejected", 2L));
        assertThat(status.snapshots()).containsExactly(new InstanceStatus.Snapshot("public.sales", 7, 10L, false));
    }
}
