package io.headwater.app;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** Runs a script of {@code src/test/clients}. */
public final class NodeClient {
    private NodeClient() {}

    /** Returns the JSON that it prints, and fails if the script does. */
    public static JsonNode run(Path folder, String input, String script, String... arguments)
            throws IOException, InterruptedException {
        List<String> command = new ArrayList<>(List.of("node", "src/test/clients/" + script));
        command.addAll(List.of(arguments));
        Path errors = folder.resolve("node.log");
        Process node =
                new ProcessBuilder(command).redirectError(errors.toFile()).start();
        try (OutputStream in = node.getOutputStream()) {
            in.write(input.getBytes(StandardCharsets.UTF_8));
        }
        byte[] output = node.getInputStream().readAllBytes();
        int exit = node.waitFor();
        assertThat(exit)
                .as("scripts/test installs the clients. " + Files.readString(errors))
                .isZero();
        return new ObjectMapper().readTree(output);
    }
}
