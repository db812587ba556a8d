package io.headwater.benchmarks;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Locale;
import java.util.Optional;

/** What Linux tells of the machine and its processes. */
public final class Machine {
    private Machine() {}

    /** The hardware and system, for the line under a table of results. */
    public static String describe() throws IOException {
        return String.format(
                Locale.ROOT,
                "%d cores (%s), %d GiB, %s %s",
                Runtime.getRuntime().availableProcessors(),
                field(Path.of("/proc/cpuinfo"), "model name").orElse(System.getProperty("os.arch")),
                Math.round(bytes(Path.of("/proc/meminfo"), "MemTotal") / (double) (1 << 30)),
                System.getProperty("os.name"),
                System.getProperty("os.version"));
    }

    static long bytes(Path file, String name) throws IOException {
        String kibibytes = field(file, name).orElseThrow(() -> new IOException(file + " has no " + name));
        return Long.parseLong(kibibytes.replace(" kB", "")) << 10;
    }

    private static Optional<String> field(Path file, String name) throws IOException {
        return Files.readAllLines(file).stream()
                .filter(line -> line.startsWith(name))
                .map(line -> line.substring(line.indexOf(':') + 1).strip())
                .findFirst();
    }
}
