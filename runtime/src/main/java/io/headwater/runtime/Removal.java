package io.headwater.runtime;

import io.headwater.schematypes.HeadwaterException;
import java.time.Duration;

/** Frees what a service that has been removed holds in its source. */
public final class Removal {
    private static final Duration PATIENCE = Duration.ofSeconds(20);
    private static final Duration RETRY = Duration.ofMillis(200);

    private Removal() {}

    /** Waits a while for other instances to let go, but not for a database that does not answer. */
    public static void release(Service service, Cluster cluster, String id) throws InterruptedException {
        Every limit = new Every(PATIENCE).restart();
        while (true) {
            try {
                service.release(cluster, id);
                return;
            } catch (Exception fault) {
                if (!Faults.passing(fault) || Faults.unreachable(fault) || limit.due()) {
                    throw new HeadwaterException(
                            "Cannot free what " + service.name() + " holds in its source: " + Faults.describe(fault)
                                    + " Put that right, and remove it again.",
                            fault);
                }
            }
            Thread.sleep(RETRY.toMillis());
        }
    }
}
