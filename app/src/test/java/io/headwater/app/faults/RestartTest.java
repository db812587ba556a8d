package io.headwater.app.faults;

import static io.headwater.testing.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import io.headwater.app.Rig;
import io.headwater.metadata.InstanceStatus;
import io.headwater.metadata.MetadataTopics;
import io.headwater.metadata.ServiceState;
import io.headwater.testing.TestKafka;
import io.headwater.testing.TestPostgres;
import io.headwater.testing.TestProxy;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.Objects;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class RestartTest {
    @Test
    void aServiceThatHasWorkedBeforeWaitsForItsDatabase(@TempDir Path folder) {
        TestPostgres server = TestPostgres.shared();
        try (TestProxy proxy = new TestProxy(server.port());
                Rig rig = new Rig(folder, proxy.to(server.database()), proxy.to(server.database()))) {
            rig.source.execute("CREATE TABLE t (id int PRIMARY KEY)", "INSERT INTO t VALUES (1)");
            rig.catchUp();

            proxy.refuse(true);
            rig.start();
            eventually(() -> assertThat(TestKafka.shared().records(MetadataTopics.STATUS).stream()
                            .map(ConsumerRecord::value)
                            .filter(Objects::nonNull)
                            .map(RestartTest::parse)
                            .filter(status -> status.namespace().equals(rig.name))
                            .filter(status -> status.state() == ServiceState.FAILED)
                            .map(InstanceStatus::name))
                    .contains("producer", "loader"));
            proxy.refuse(false);

            rig.source.execute("INSERT INTO t VALUES (2)");
            rig.awaitMirrored("t");
        }
    }

    private static InstanceStatus parse(byte[] status) {
        try {
            return InstanceStatus.parse(status);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
