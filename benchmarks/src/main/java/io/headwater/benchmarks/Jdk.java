package io.headwater.benchmarks;

import java.io.File;
import java.io.IOException;
import java.io.Reader;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Objects;
import java.util.Properties;

/** An installed Java. */
public record Jdk(Path home) {
    /** The one that runs the benchmark. */
    public static Jdk current() {
        return new Jdk(Path.of(System.getProperty("java.home")));
    }

    /** The Java of this release under {@code /usr/lib/jvm}, or else the current one. */
    public static Jdk preferring(int release) {
        return Arrays.stream(Objects.requireNonNullElse(new File("/usr/lib/jvm").listFiles(), new File[0]))
                .sorted()
                .filter(home -> new File(home, "release").isFile())
                .map(home -> new Jdk(home.toPath()))
                .filter(jdk -> jdk.version().matches(release + "(\\D.*)?"))
                .findFirst()
                .orElseGet(Jdk::current);
    }

    public String java() {
        return home.resolve("bin/java").toAbsolutePath().toString();
    }

    public String version() {
        try (Reader reader = Files.newBufferedReader(home.resolve("release"))) {
            Properties release = new Properties();
            release.load(reader);
            return release.getProperty("JAVA_VERSION", "unknown").replace("\"", "");
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
