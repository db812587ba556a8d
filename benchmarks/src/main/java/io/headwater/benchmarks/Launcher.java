package io.headwater.benchmarks;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options that say which Headwater a benchmark runs, and how. */
public final class Launcher {
    @Option(names = "--java-opts", paramLabel = "OPTIONS", description = "Added to Headwater's JAVA_OPTS.")
    String javaOptions = "";

    @Option(names = "--headwater", paramLabel = "FILE", description = "A bin/headwater. Default: this checkout's.")
    @Nullable
    Path script;

    /** The command, built first if it is this checkout's and out of date. It runs with a heap of this size. */
    public Headwater prepare(Workspace workspace, String heap) throws IOException {
        return new Headwater(
                script == null ? Checkout.headwater(workspace) : script.toAbsolutePath(),
                ("-Xmx" + heap + " " + javaOptions).strip());
    }

    /** A {@code bin/headwater} and its {@code JAVA_OPTS}. */
    public record Headwater(Path script, String javaOptions) {
        public ProcessBuilder command(String... arguments) {
            List<String> command = new ArrayList<>(List.of(script.toString()));
            command.addAll(List.of(arguments));
            ProcessBuilder builder = new ProcessBuilder(command);
            builder.environment().put("JAVA_OPTS", javaOptions);
            return builder;
        }
    }
}
