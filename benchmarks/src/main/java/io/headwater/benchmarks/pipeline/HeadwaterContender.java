package io.headwater.benchmarks.pipeline;

import io.headwater.benchmarks.Child;
import io.headwater.benchmarks.Jdk;
import io.headwater.benchmarks.Launcher;
import io.headwater.benchmarks.Workspace;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.util.List;
import java.util.regex.Pattern;

/** Headwater at its defaults, driven by a pipeline file and its command line. */
record HeadwaterContender(Workspace workspace, String bootstrapServers, Launcher.Headwater headwater)
        implements Contender {
    private static final Pattern ROW_KEY = Pattern.compile("\\[\\d+]");

    @Override
    public String name() {
        return "Headwater";
    }

    @Override
    public String description() {
        return "default settings, Java " + Jdk.current().version() + ", `" + headwater.javaOptions() + "`";
    }

    @Override
    public void prepare(Route route) throws IOException {
        Files.writeString(workspace.file(route.name() + ".yaml"), """
                name: %1$s
                kafka: {bootstrap.servers: "%2$s"}
                schema-registry: built-in
                connections:
                  %1$s: {url: "%3$s", user: %4$s}
                  target: {url: "%5$s", user: %7$s}
                producers:
                  producer: {connection: %1$s, tables: [orders]}
                loaders:
                  loader: {connection: target, topics: [%6$s]}
                """.formatted(
                        route.name(),
                        bootstrapServers,
                        route.source().url(),
                        route.source().user(),
                        route.target().url(),
                        route.topic(),
                        route.target().user()));
    }

    @Override
    public void createSlot(Route route) throws IOException {
        workspace.run(route.name() + "-slot", run(route, "--only", "producer", "--until-caught-up"));
    }

    @Override
    public void fillTarget(Route route, Orders orders) throws IOException {
        workspace.run(route.name() + "-fill", run(route, "--only", "loader", "--until-caught-up"));
        route.target().execute("VACUUM ANALYZE orders");
    }

    @Override
    public Child start(Route route, Stage stage) throws IOException {
        String services = switch (stage) {
            case SNAPSHOT, LOG -> "producer";
            case LOAD, MARIADB, BACKLOG -> "loader";
            case END_TO_END -> "producer,loader";
        };
        return workspace.start(route.name() + "-" + stage, run(route, "--only", services));
    }

    @Override
    public boolean isRow(byte[] key) {
        return ROW_KEY.matcher(new String(key, StandardCharsets.UTF_8)).matches();
    }

    private ProcessBuilder run(Route route, String... options) {
        ProcessBuilder builder = headwater.command("run", route.name() + ".yaml");
        builder.command().addAll(List.of(options));
        return builder;
    }
}
