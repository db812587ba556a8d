package io.headwater.benchmarks;

import io.headwater.testing.TestDatabase;
import io.headwater.testing.TestPostgres;
import java.io.IOException;
import java.nio.file.Files;

/** Two empty databases of PostgreSQL, and a pipeline file that calls them {@code source} and {@code target}. */
public record Mirror(String file, TestDatabase source, TestDatabase target) {
    /** Takes the file's sections besides the connections. */
    public static Mirror create(Workspace workspace, TestPostgres postgres, String name, String sections)
            throws IOException {
        Mirror mirror = new Mirror(name + ".yaml", postgres.database(), postgres.database());
        Files.writeString(
                workspace.file(mirror.file),
                """
                connections:
                  source: {url: "%s", user: %s}
                  target: {url: "%s", user: %s}
                """.formatted(mirror.source.url(), mirror.source.user(), mirror.target.url(), mirror.target.user())
                        + sections.replace("NAME", name));
        return mirror;
    }
}
