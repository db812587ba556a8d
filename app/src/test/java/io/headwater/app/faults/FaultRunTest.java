package io.headwater.app.faults;

import static org.assertj.core.api.Assertions.assertThat;

import io.headwater.app.Main;
import io.headwater.testing.Daemon;
import io.headwater.testing.faults.FaultRun;
import io.headwater.testing.faults.Plan;
import java.nio.file.Path;
import java.time.Instant;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.CleanupMode;
import org.junit.jupiter.api.io.TempDir;

/** The short form of {@code benchmarks/run faults}. A run that fails leaves its logs in its folder. */
class FaultRunTest {
    @Test
    @Timeout(value = 15, unit = TimeUnit.MINUTES)
    void noKindOfFaultDoesHarm(@TempDir(cleanup = CleanupMode.ON_SUCCESS) Path folder) throws Exception {
        System.out.println(Instant.now() + " The logs are in " + folder);

        FaultRun.Result result = FaultRun.run(
                Plan.brief(1),
                options -> new ProcessBuilder(Daemon.java(options, Main.class.getName())),
                folder,
                line -> System.out.println(Instant.now() + " " + line));

        assertThat(result.faults().values()).containsOnly(1);
        assertThat(result.changes()).isPositive();
    }
}
