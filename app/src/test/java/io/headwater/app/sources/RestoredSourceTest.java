package io.headwater.app.sources;

import static org.assertj.core.api.Assertions.assertThat;

import io.headwater.app.Main;
import io.headwater.app.Rig;
import io.headwater.testing.TestPostgres;
import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class RestoredSourceTest {
    @Test
    void aSourceThatIsRestoredWithItsSlotIsAGap(@TempDir Path folder) throws IOException, InterruptedException {
        try (TestPostgres server = new TestPostgres("fsync=off");
                Rig rig =
                        new Rig(folder, server.database(), TestPostgres.shared().database())) {
            String data = rig.source.rows("SHOW data_directory").get(0);
            rig.source.execute("CREATE TABLE t (id int PRIMARY KEY)");
            rig.catchUp();
            whileStopped(server, "cp -a \"$0\" \"$0.copy\"", data);
            rig.source.execute("INSERT INTO t SELECT generate_series(1, 10000)");
            rig.catchUp();
            whileStopped(server, "mv \"$0\" \"$0.later\" && mv \"$0.copy\" \"$0\"", data);
            rig.source.execute("INSERT INTO t VALUES (0)");

            assertThat(rig.failure()).contains("as after a restore");
            assertThat(Main.commandLine().execute("snapshot", rig.file.toString(), "producer"))
                    .isZero();
            rig.catchUp();
            rig.assertMirrored("t");
        }
    }

    private static void whileStopped(TestPostgres server, String script, String data)
            throws IOException, InterruptedException {
        server.stop();
        assertThat(new ProcessBuilder("sh", "-c", script, data).start().waitFor())
                .isZero();
        server.start();
    }
}
