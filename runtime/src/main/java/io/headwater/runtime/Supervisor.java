package io.headwater.runtime;

import io.headwater.schematypes.HeadwaterException;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** Runs one service on a thread of its own, and starts it again after a passing fault. */
public final class Supervisor implements AutoCloseable {
    private static final Duration FIRST_DELAY = Duration.ofMillis(250);
    private static final Duration LONGEST_DELAY = Duration.ofSeconds(15);
    private static final Duration HEALTHY_AFTER = Duration.ofSeconds(90);
    private static final Duration TIME_TO_STOP = Duration.ofSeconds(20);

    private final Service service;
    private final ServiceContext context;
    private final @Nullable Duration patience;
    private final CompletableFuture<Void> ended = new CompletableFuture<>();

    /**
     * Starts the service.
     *
     * @param patience how long passing faults may follow each other before the service fails; null for ever
     */
    public Supervisor(Cluster cluster, String pipeline, Service service, @Nullable Duration patience) {
        this.service = service;
        this.context = new ServiceContext(cluster, pipeline, service);
        this.patience = patience;
        Thread thread = new Thread(this::supervise, service.name());
        thread.setDaemon(true);
        thread.start();
    }

    /** Completes once all that is in the service's input now has passed through it. */
    public CompletableFuture<Void> catchUp() {
        return context.wantGoal();
    }

    /** Completes when the service has stopped, or with its failure, which has been logged by then. */
    public CompletableFuture<Void> ended() {
        return ended;
    }

    /** Asks the service to stop, and does not wait. */
    public void stop() {
        context.stop();
    }

    /** Stops the service. One that is stuck is left behind, which loses nothing. */
    @Override
    public void close() {
        stop();
        ended.exceptionally(failure -> null)
                .completeOnTimeout(null, TIME_TO_STOP.toMillis(), TimeUnit.MILLISECONDS)
                .join();
    }

    private void supervise() {
        try {
            runUntilStopped();
            context.report().close();
            ended.complete(null);
        } catch (Throwable failure) {
            String message = Faults.describe(failure);
            context.log().error(message, Faults.foreseen(failure) ? null : failure);
            context.report().failed(message);
            ended.completeExceptionally(failure);
        }
    }

    private void runUntilStopped() throws Exception {
        Duration delay = FIRST_DELAY;
        long troubleSince = 0;
        String logged = null;
        while (!context.stopping()) {
            long attempt = System.nanoTime();
            try {
                service.run(context);
            } catch (Exception fault) {
                if (context.stopping()) {
                    return;
                }
                // What has never answered is more likely mistyped than down.
                if (!Faults.passing(fault) || (!context.hasStarted() && Faults.unreachable(fault))) {
                    throw fault;
                }
                long now = System.nanoTime();
                if (logged == null || now - attempt > HEALTHY_AFTER.toNanos()) {
                    troubleSince = now;
                    delay = FIRST_DELAY;
                    logged = null;
                }
                String message = Faults.describe(fault);
                if (patience != null && now - troubleSince > patience.toNanos()) {
                    throw new HeadwaterException(message, fault);
                }
                if (!message.equals(logged)) {
                    context.log().warn("{} Trying again.", message);
                    logged = message;
                }
                context.report().failed(message);
                context.pause(delay);
                delay = Duration.ofMillis(Math.min(delay.toMillis() * 2, LONGEST_DELAY.toMillis()));
            }
        }
    }
}
