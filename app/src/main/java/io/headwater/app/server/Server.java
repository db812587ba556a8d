package io.headwater.app.server;

import io.headwater.app.rules.Workbench;
import io.headwater.lineage.LineageService;
import io.headwater.lineage.rest.Problems;
import io.headwater.runtime.Cluster;
import io.headwater.runtime.Service;
import io.headwater.schematypes.HeadwaterException;
import io.headwater.wire.SchemaRegistry;
import io.headwater.wire.TopicRegistry;
import io.javalin.Javalin;
import io.javalin.util.JavalinBindException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/** The one HTTP server of a process: UI, REST API and schema registry. */
public final class Server implements AutoCloseable {
    private final ServerSettings settings;
    private final LineageService lineage;
    private final Javalin javalin;

    /** Starts listening. */
    public Server(ServerSettings settings, Cluster cluster, List<Service> services) {
        this.settings = settings;
        this.lineage = new LineageService(
                cluster.settings(Map.of(), Map.of()),
                Path.of(
                        System.getProperty("java.io.tmpdir"),
                        "headwater-" + System.getProperty("user.name"),
                        "lineage"),
                settings.aliases(),
                topic ->
                        cluster.registry().latest(SchemaRegistry.subject(topic)).orElse(null));
        lineage.start();
        this.javalin = Javalin.create(config -> {
            config.startup.showJavalinBanner = false;
            config.startup.showOldJavalinVersionWarning = false;
            config.startup.startupWatcherEnabled = false;
            // Jetty would take a header for one that it has seen on the connection if only their letter case differs.
            config.jetty.modifyHttpConfiguration(http -> http.setHeaderCacheCaseSensitive(true));
            Pages.register(config);
            config.routes.before(new Access(settings.tokens()));
            Problems.install(config);
            lineage.addRoutes(config);
            new Workbench(cluster, services).register(config.routes);
            config.routes.get("/health", request -> {
                lineage.requireReady();
                request.json(Map.of("status", "ready"));
            });
            if (cluster.registry() instanceof TopicRegistry registry) {
                new RegistryRoutes(registry).register(config.routes);
            }
        });
        try {
            javalin.start(settings.host(), settings.port());
        } catch (JavalinBindException e) {
            close();
            throw new HeadwaterException(
                    "Cannot listen on " + settings.host() + ":" + settings.port()
                            + ": the port is taken, or the address is not this machine's. Choose another.",
                    e);
        }
    }

    /** Where a browser on this machine finds the UI. */
    public String url() {
        String host = settings.host().matches("127\\.0\\.0\\.1|0\\.0\\.0\\.0|::") ? "localhost" : settings.host();
        return "http://" + (host.matches("[^\\[].*:.*") ? "[" + host + "]" : host) + ":" + javalin.port();
    }

    @Override
    public void close() {
        javalin.stop();
        lineage.close();
    }
}
