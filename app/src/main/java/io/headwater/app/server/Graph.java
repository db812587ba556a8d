package io.headwater.app.server;

import io.headwater.lineage.LineageService;
import io.headwater.runtime.Cluster;
import io.headwater.wire.SchemaRegistry;
import java.nio.file.Path;
import java.util.Map;

/** The lineage graph of a process, for its server and its alerts. */
public final class Graph {
    private Graph() {}

    /** Returns at once; the graph is read in the background. */
    public static LineageService start(Cluster cluster, Map<String, String> aliases) {
        LineageService lineage = new LineageService(
                cluster.settings(Map.of(), Map.of()),
                Path.of(
                        System.getProperty("java.io.tmpdir"),
                        "headwater-" + System.getProperty("user.name"),
                        "lineage"),
                aliases,
                topic ->
                        cluster.registry().latest(SchemaRegistry.subject(topic)).orElse(null));
        lineage.start();
        return lineage;
    }
}
