package io.headwater.testing;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.ProcessBuilder.Redirect;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A program that can be killed, frozen and started again. All its lives write to one log. */
public final class Daemon implements AutoCloseable {
    /** For JVMs of which many share few cores, and which start more often than they work. */
    public static final List<String> FRUGAL = List.of(
            "-Xmx320m",
            "-XX:+UseSerialGC",
            "-XX:TieredStopAtLevel=1",
            "-XX:-UsePerfData",
            "-XX:+UnlockDiagnosticVMOptions",
            "-XX:-BytecodeVerificationRemote");

    private final ProcessBuilder command;
    private final Path log;
    private @Nullable Process process;
    private boolean closed;

    /** Does not start it. It will run in the log's folder. */
    public Daemon(ProcessBuilder command, Path log) {
        this.log = log;
        this.command = command.directory(log.resolveSibling(".").toFile())
                .redirectErrorStream(true)
                .redirectOutput(Redirect.appendTo(log.toFile()));
    }

    /** The command line that runs a class of this JVM's class path, with these options. */
    public static List<String> java(List<String> options, String mainClass) {
        List<String> line = new ArrayList<>();
        line.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
        line.addAll(options);
        line.addAll(List.of("-cp", System.getProperty("java.class.path"), mainClass));
        return line;
    }

    public synchronized void start() {
        try {
            if (!closed) {
                process = command.start();
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** As {@code kill -9}. */
    public synchronized void kill() {
        if (process != null) {
            process.destroyForcibly().onExit().join();
            process = null;
        }
    }

    public void freeze() {
        signal("STOP");
    }

    public void thaw() {
        signal("CONT");
    }

    /** Whether it has ended without being killed. */
    public synchronized boolean hasExited() {
        return process != null && !process.isAlive();
    }

    /** Waits until it ends by itself, and returns its exit code. */
    public int awaitExit() throws InterruptedException {
        return Objects.requireNonNull(process).waitFor();
    }

    public List<String> logLines() {
        try {
            return new String(Files.readAllBytes(log), StandardCharsets.UTF_8)
                    .lines()
                    .toList();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    @Override
    public String toString() {
        return log.getFileName().toString().replace(".log", "");
    }

    @Override
    public synchronized void close() {
        closed = true;
        kill();
    }

    private synchronized void signal(String name) {
        try {
            if (process != null && process.isAlive()) {
                new ProcessBuilder("sh", "-c", "kill -" + name + " " + process.pid())
                        .start()
                        .onExit()
                        .join();
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
