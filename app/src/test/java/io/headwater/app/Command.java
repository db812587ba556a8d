package io.headwater.app;

import static io.headwater.testing.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import io.headwater.testing.Daemon;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The {@code headwater} command in a process of its own. */
public final class Command implements AutoCloseable {
    private final Process process;
    private final Path output;

    /** Starts it in a folder, where its output goes too. */
    public Command(Path folder, Object... arguments) {
        this(folder, Map.of(), arguments);
    }

    /** The same, with further variables in its environment. */
    public Command(Path folder, Map<String, String> environment, Object... arguments) {
        List<String> line = Daemon.java(
                List.of(
                        "-Xmx256m",
                        "-XX:+UseSerialGC",
                        "-XX:TieredStopAtLevel=1",
                        "-Duser.timezone=America/St_Johns",
                        "-Duser.language=tr"),
                Main.class.getName());
        List.of(arguments).forEach(argument -> line.add(argument.toString()));
        try {
            output = Files.createTempFile(folder, "output", ".log");
            ProcessBuilder builder = new ProcessBuilder(line);
            builder.environment().putAll(environment);
            process = builder.directory(folder.toFile())
                    .redirectErrorStream(true)
                    .redirectOutput(output.toFile())
                    .start();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Waits for it to exit with this code, and returns all that it wrote. */
    public String exits(int code) throws InterruptedException {
        try {
            assertThat(process.waitFor()).as(this::output).isEqualTo(code);
            return output();
        } finally {
            close();
        }
    }

    /** Waits until it says where the UI is. */
    public String url() {
        Pattern address = Pattern.compile("UI is at (\\S+)");
        eventually(() -> assertThat(output()).containsPattern(address));
        Matcher found = address.matcher(output());
        return found.find() ? found.group(1) : "";
    }

    public String output() {
        try {
            return Files.readString(output);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Asks it to end, as Ctrl-C does. */
    public void stop() {
        process.destroy();
        process.onExit().join();
    }

    /** As {@code kill -9}. */
    @Override
    public void close() {
        process.destroyForcibly().onExit().join();
    }
}
