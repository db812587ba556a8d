package io.headwater.testing;

import java.time.Duration;
import org.awaitility.Awaitility;
import org.awaitility.core.ThrowingRunnable;

/** Waits for what other threads and processes bring about. */
public final class Eventually {
    private Eventually() {}

    /** Retries the assertion until it holds. The limit only ends a hung test; it asserts nothing about speed. */
    public static void eventually(ThrowingRunnable assertion) {
        Awaitility.await()
                .pollInSameThread()
                .pollDelay(Duration.ZERO)
                .pollInterval(Duration.ofMillis(100))
                .atMost(Duration.ofSeconds(90))
                .ignoreExceptions()
                .untilAsserted(assertion);
    }
}
