package io.headwater.app.faults;

import static io.headwater.testing.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import io.headwater.app.Main;
import io.headwater.app.Rig;
import io.headwater.testing.Daemon;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The disk is a small tmpfs. For a user who may not mount one, a limit on the size of files stands in for it. */
class FullDiskTest {
    private static final int ROWS = 1000;

    @TempDir
    Path folder;

    @Test
    void theEmbeddedBrokerStopsAndGoesOnOnceThereIsRoom() throws Exception {
        Path disk = Files.createDirectory(folder.resolve("disk"));
        boolean mounted = succeeds("mount", "-t", "tmpfs", "-o", "size=16m", "tmpfs", disk.toString());
        try (Rig rig = new Rig(folder).mirror("", "mode: audit,")) {
            String text = Files.readString(rig.file);
            Files.writeString(
                    rig.file,
                    "embedded-kafka: {port: 0, data-dir: disk/data}\n" + text.substring(text.indexOf("connections:")));
            rig.source.execute("CREATE TABLE t (id int PRIMARY KEY, noise text)", "INSERT INTO t VALUES (0)");

            // Kafka's indexes are sparse files of 10 MiB. The shell counts in blocks of 512 bytes.
            try (Daemon first = start(mounted ? "" : "ulimit -f " + (12 << 11) + ";", "first", rig.file.toString())) {
                eventually(() -> assertThat(rig.target.rows("SELECT id FROM t")).containsExactly("0"));
                rig.source.execute("INSERT INTO t SELECT id, (SELECT string_agg(md5(id || ':' || i), '')"
                        + " FROM generate_series(1, 750) i) FROM generate_series(1, " + ROWS + ") id");
                assertThat(first.awaitExit()).isEqualTo(1);
                // Kafka's own threads may log the same fault at the same time.
                assertThat(first.logLines())
                        .anySatisfy(line -> assertThat(line)
                                .contains("The embedded Kafka has to stop", disk.toString(), "Nothing is lost"));
            }
            if (mounted) {
                try (Daemon early = start("", "early", rig.file.toString())) {
                    assertThat(early.awaitExit()).isEqualTo(1);
                    assertThat(early.logLines()).singleElement().asString().contains("is full", "Make room");
                }
                assertThat(succeeds("mount", "-o", "remount,size=256m", disk.toString()))
                        .isTrue();
            }

            try (Daemon last = start("", "last", rig.file.toString(), "--until-caught-up")) {
                assertThat(last.awaitExit()).as("%s", last.logLines()).isZero();
            }
            String rows = "SELECT id, md5(noise) FROM t ORDER BY id";
            assertThat(rig.target.rows(rows)).hasSize(ROWS + 1).isEqualTo(rig.source.rows(rows));
        } finally {
            assertThat(!mounted || succeeds("umount", "-l", disk.toString())).isTrue();
        }
    }

    private Daemon start(String limits, String name, String... arguments) {
        List<String> command = new ArrayList<>(List.of("sh", "-c", limits + " exec \"$@\"", "sh"));
        command.addAll(Daemon.java(Daemon.FRUGAL, Main.class.getName()));
        command.add("run");
        command.addAll(List.of(arguments));
        Daemon daemon = new Daemon(new ProcessBuilder(command), folder.resolve(name + ".log"));
        daemon.start();
        return daemon;
    }

    private static boolean succeeds(String... command) throws IOException, InterruptedException {
        return new ProcessBuilder(command).start().waitFor() == 0;
    }
}
