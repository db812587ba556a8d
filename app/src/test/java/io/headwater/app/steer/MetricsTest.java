package io.headwater.app.steer;

import static org.assertj.core.api.Assertions.assertThat;

import io.headwater.app.Http;
import io.headwater.app.Rig;
import io.headwater.testing.Ports;
import java.net.http.HttpResponse;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class MetricsTest {
    @TempDir
    Path folder;

    @Test
    void aProcessWithoutAServerShowsItsFiguresToWhoeverHasTheToken() throws Exception {
        int port = Ports.next();
        try (Rig rig = new Rig(folder).services("""
                metrics: {port: %s, tokens: [{token: prometheus-token, rights: [lineage]}]}
                producers:
                  producer: {connection: source, tables: [sales], topic: NAME.sales}
                rules:
                  rules: {from: NAME.sales, to: NAME.ruled, steps: [{check: 'is "positive"', that: amount > 0}]}
                """.formatted(port))) {
            rig.source.execute(
                    "CREATE TABLE sales (id int PRIMARY KEY, amount int)",
                    "INSERT INTO sales VALUES (1, -1), (2, 2), (3, 3)");
            assertThat(rig.start().catchUp()).isEmpty();
            Http http = new Http("http://localhost:" + port);

            HttpResponse<String> reply = http.send("GET", "/metrics", "", "Authorization", "Bearer prometheus-token");

            String producer = "kind=\"producer\",pipeline=\"" + rig.name + "\",service=\"producer\"";
            assertThat(reply.headers().firstValue("Content-Type").orElseThrow()).startsWith("text/plain");
            assertThat(reply.body())
                    .contains(
                            "# TYPE headwater_rows_total counter",
                            "headwater_rows_total{" + producer + "} 3.0",
                            "headwater_service_state{" + producer + ",state=\"running\"} 1.0",
                            "headwater_service_state{" + producer + ",state=\"failed\"} 0.0",
                            "headwater_lag_seconds{" + producer + "}",
                            "headwater_check_rows_total{check=\"is \\\"positive\\\"\",kind=\"rules\",outcome=\"failed\","
                                    + "pipeline=\"" + rig.name + "\",service=\"rules\"} 1.0",
                            "jvm_memory_used_bytes");
            assertThat(http.send("GET", "/metrics", "").statusCode()).isEqualTo(401);
        }
    }
}
