package io.headwater.benchmarks;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.concurrent.Callable;
import java.util.concurrent.TimeUnit;
import org.awaitility.Awaitility;

/** A process that a benchmark started. Its errors quote the end of its log. */
public final class Child implements AutoCloseable {
    private static final Duration POLL = Duration.ofMillis(20);
    private static final Duration PATIENCE = Duration.ofMinutes(30);
    private static final int QUOTED_CHARACTERS = 4000;

    private final Path log;
    private final long startNanos;
    private final Process process;

    Child(ProcessBuilder command, Path log) throws IOException {
        this.log = log;
        command.redirectErrorStream(true).redirectOutput(log.toFile());
        startNanos = System.nanoTime();
        process = command.start();
    }

    /** The time since just before the process was started. */
    public Duration age() {
        return Duration.ofNanos(System.nanoTime() - startNanos);
    }

    /** The largest resident size so far, as Linux counts it. The process must still be running. */
    public long peakBytes() throws IOException {
        return Machine.bytes(Path.of("/proc/" + process.pid() + "/status"), "VmHWM");
    }

    /** Asks every 20 ms until the condition holds, and fails if the process ends first. */
    public void await(Callable<Boolean> condition) {
        Awaitility.await(log.toString())
                .pollInSameThread()
                .pollDelay(Duration.ZERO)
                .pollInterval(POLL)
                .atMost(PATIENCE)
                .until(() -> {
                    if (!process.isAlive()) {
                        throw failure("ended early with code " + process.exitValue());
                    }
                    return condition.call();
                });
    }

    public void awaitSuccess() {
        int code = process.onExit().join().exitValue();
        if (code != 0) {
            throw failure("ended with code " + code);
        }
    }

    /** Also returns the largest resident size, as last seen before the process ended. */
    public long awaitSuccessAndPeakBytes() {
        long peak = 0;
        try {
            while (!process.waitFor(POLL.toMillis(), TimeUnit.MILLISECONDS)) {
                peak = peakBytes();
            }
        } catch (IOException endedMeanwhile) {
            // Linux tells nothing of a process that has ended.
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
        awaitSuccess();
        return peak;
    }

    /** All that the process has printed. */
    public String output() {
        try {
            return new String(Files.readAllBytes(log), StandardCharsets.UTF_8);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** An error saying that the process did {@code what}. */
    public IllegalStateException failure(String what) {
        String output = output();
        return new IllegalStateException("The process that writes " + log + " " + what + ":\n"
                + output.substring(Math.max(0, output.length() - QUOTED_CHARACTERS)));
    }

    /** Asks the process to stop, so that a profiler can write its file, and kills it if that takes 15 s. */
    @Override
    public void close() {
        process.destroy();
        process.onExit().completeOnTimeout(process, 15, TimeUnit.SECONDS).join();
        process.destroyForcibly().onExit().join();
    }
}
