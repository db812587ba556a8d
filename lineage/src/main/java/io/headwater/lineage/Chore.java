package io.headwater.lineage;

import java.time.Duration;
import java.util.Objects;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Does one thing again and again on a thread of its own, whatever goes wrong. A lasting failure is logged once. */
final class Chore implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Chore.class);
    private static final Duration LONGEST_STOP = Duration.ofSeconds(15);

    private final String action;
    private final Duration retry;
    private final Callable<Duration> work;
    private final Thread thread;
    private volatile @Nullable String lastFailure;
    private volatile boolean closed;
    private boolean warned;

    /** {@code work} returns how long to wait before its next turn. */
    Chore(String action, Duration retry, Callable<Duration> work) {
        this.action = action;
        this.retry = retry;
        this.work = work;
        this.thread = new Thread(this::repeat, "lineage: " + action);
        thread.setDaemon(true);
    }

    static String reason(Exception failure) {
        Throwable cause =
                failure instanceof ExecutionException && failure.getCause() != null ? failure.getCause() : failure;
        String message = Objects.requireNonNullElse(cause.getMessage(), cause.toString());
        return message.endsWith(".") ? message : message + ".";
    }

    void start() {
        thread.start();
    }

    @Nullable
    String lastFailure() {
        return lastFailure;
    }

    @Override
    public void close() {
        closed = true;
        thread.interrupt();
        try {
            thread.join(LONGEST_STOP.toMillis());
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    private void repeat() {
        try {
            while (!closed) {
                Thread.sleep(turn().toMillis());
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    private Duration turn() {
        try {
            Duration pause = work.call();
            lastFailure = null;
            return pause;
        } catch (Exception e) {
            if (closed) {
                return Duration.ZERO;
            }
            String failure = "Cannot " + action + ": " + reason(e);
            // The first failure is often only a broker that has not heard of a new topic or leader yet.
            if (lastFailure != null && !warned) {
                LOG.warn("{} Trying again.", failure);
            }
            LOG.debug(failure, e);
            warned = lastFailure != null;
            lastFailure = failure;
            return retry;
        }
    }
}
