package io.headwater.app.server;

import io.headwater.app.pipeline.FeedSection;
import io.headwater.app.pipeline.Pipeline;
import io.headwater.app.rules.Workbench;
import io.headwater.app.trace.TraceRoute;
import io.headwater.feeds.Feeds;
import io.headwater.lineage.LineageService;
import io.headwater.lineage.rest.Problems;
import io.headwater.operations.steer.SteeringRoutes;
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

/** The one HTTP server of a process: UI, REST API, feeds and schema registry. */
public final class Server implements AutoCloseable {
    private final Listener listener;
    private final LineageService lineage;
    private final Feeds feeds;
    private final Javalin javalin;

    /** Starts listening. */
    public Server(ServerSettings settings, Cluster cluster, Pipeline pipeline) {
        List<Service> services = pipeline.services();
        this.listener = new Listener(settings);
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
        this.feeds = new Feeds(
                cluster, pipeline.name(), pipeline.feeds(), (name, body) -> FeedSection.request(pipeline, name, body));
        this.javalin = Javalin.create(config -> {
            config.startup.showJavalinBanner = false;
            config.startup.showOldJavalinVersionWarning = false;
            config.startup.startupWatcherEnabled = false;
            listener.configure(config.jetty);
            Pages.register(config);
            new Access(settings.tokens()).register(config.routes);
            Problems.install(config);
            lineage.addRoutes(config);
            feeds.addRoutes(config);
            new TraceRoute(cluster, lineage, pipeline.name(), services).register(config.routes);
            new Workbench(cluster, services).register(config.routes);
            new SteeringRoutes(cluster, lineage, pipeline.name(), services).register(config.routes);
            config.routes.get("/health", request -> {
                lineage.requireReady();
                request.json(Map.of("status", "ready"));
            });
            if (cluster.registry() instanceof TopicRegistry registry) {
                new RegistryRoutes(registry).register(config.routes);
            }
        });
        try {
            javalin.start();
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
        return listener.url(javalin.port());
    }

    @Override
    public void close() {
        javalin.stop();
        feeds.close();
        lineage.close();
    }
}
