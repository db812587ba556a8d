package io.headwater.app;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.PrintWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class CompletionTest {
    @Test
    void bashCompletesCommandsAndTheirOptions(@TempDir Path folder) throws Exception {
        try (PrintWriter script = new PrintWriter(Files.newBufferedWriter(folder.resolve("script")))) {
            assertThat(Main.commandLine("completion").setOut(script).execute("completion"))
                    .isZero();
        }
        Process bash =
                new ProcessBuilder("bash", "-c", """
                        source ./script
                        for COMP_LINE in 'headwater ve' 'headwater run --un'; do
                          COMP_WORDS=($COMP_LINE)
                          COMP_CWORD=$((${#COMP_WORDS[@]} - 1))
                          _complete_headwater
                          echo "${COMPREPLY[@]}"
                        done""").directory(folder.toFile()).start();

        assertThat(new String(bash.getInputStream().readAllBytes(), UTF_8).lines())
                .containsExactly("verify", "--until-caught-up");
    }
}
