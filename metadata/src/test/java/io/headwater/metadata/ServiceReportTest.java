package io.headwater.metadata;

import static org.assertj.core.api.Assertions.assertThat;

import io.headwater.metadata.InstanceStatus.Traffic;
import java.io.IOException;
import java.util.Map;
import org.junit.jupiter.api.Test;

class ServiceReportTest {
    private final ServiceReport report = ServiceReport.unpublished("shop", "loader", "loader");

    @Test
    void aDatasetsRateCountsFromTheLastHeartbeatThatWasSent() {
        report.addRows(500);
        report.rowsTo("sales").add(500);
        report.status("i", "h", 5000, null);
        InstanceStatus sent = report.status("i", "h", 5000, null);

        assertThat(sent.rowsPerSecond()).isPositive();
        assertThat(sent.writes()).isEqualTo(Map.of("sales", new Traffic(sent.rowsPerSecond(), null, null)));
        assertThat(report.status("i", "h", 5000, sent).writes())
                .isEqualTo(Map.of("sales", new Traffic(0.0, null, null)));
    }

    @Test
    void theDelayOfOneLogHoldsForEachOfItsTables() {
        report.rowsFrom("sales").add(0);
        report.lag(null, 40L);

        assertThat(report.status("i", "h", 5000, null).reads()).isEqualTo(Map.of("sales", new Traffic(0.0, null, 40L)));
    }

    @Test
    void theRowsThatSnapshotsHaveLeftAreTheLagUntilAnotherInstanceTakesOver() {
        report.lag(null, 40L);
        report.snapshot("sales", 10, 100L, false);
        assertThat(report.glance().lagRows()).isEqualTo(90);

        report.state(ServiceState.STANDBY);

        InstanceStatus standby = report.glance();
        assertThat(new Lag(standby.lagRows(), standby.lagMillis())).isEqualTo(Lag.UNKNOWN);
        assertThat(standby.snapshots()).isEmpty();
    }

    @Test
    void ofVeryManyDatasetsThoseThatAreBehindOrBusyAreListed() throws IOException {
        for (int i = 0; i < 5_000; i++) {
            report.rowsFrom("erp.public.table_" + i).add(i == 4_998 ? 1_000 : 0);
        }
        report.lag(Map.of("erp.public.table_4999", new Lag(7L, 90L), "erp.public.table_0", new Lag(1L, 5L)));

        byte[] record = Json.bytes(report.status("i", "h", 5000, null));
        InstanceStatus status = InstanceStatus.parse(record);
        assertThat(record.length).isLessThan(64 << 10);
        assertThat(status.reads())
                .hasSize(Meters.MOST_LISTED)
                .containsKey("erp.public.table_4998")
                .containsEntry("erp.public.table_4999", new Traffic(0.0, 7L, 90L));
        assertThat(new Lag(status.lagRows(), status.lagMillis())).isEqualTo(new Lag(8L, 90L));
    }
}
