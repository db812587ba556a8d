package io.headwater.app.pipeline;

import io.headwater.app.server.ServerSettings;
import java.nio.file.Path;

/** The section {@code metrics}: a port of its own for {@code /metrics}, guarded as the server's is. */
final class MetricsSection {
    private MetricsSection() {}

    static ServerSettings read(Setting setting, Path file) {
        setting.section("host", "port", "tls", "tokens").require("port");
        return ServerSection.read(setting, file);
    }
}
