package io.headwater.app.server;

import io.headwater.app.pipeline.FeedSection;
import io.headwater.app.pipeline.Pipeline;
import io.headwater.app.rules.Workbench;
import io.headwater.app.trace.TraceRoute;
import io.headwater.feeds.Feeds;
import io.headwater.lineage.LineageService;
import io.headwater.operations.alerts.Alerts;
import io.headwater.operations.steer.SteeringRoutes;
import io.headwater.runtime.Cluster;
import io.headwater.runtime.Service;
import io.headwater.wire.TopicRegistry;
import io.javalin.config.JavalinConfig;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;

/** The one HTTP server of a process: UI, REST API, feeds and schema registry. */
public final class Server implements AutoCloseable {
    private final Feeds feeds;
    private final Site site;

    /** Starts listening. */
    public Server(ServerSettings settings, Cluster cluster, Pipeline pipeline, LineageService lineage, Alerts alerts) {
        List<Service> services = pipeline.services();
        this.feeds = new Feeds(
                cluster, pipeline.name(), pipeline.feeds(), (name, body) -> FeedSection.request(pipeline, name, body));
        Consumer<JavalinConfig> content = config -> {
            Pages.register(config);
            lineage.addRoutes(config);
            feeds.addRoutes(config);
            new TraceRoute(cluster, lineage, pipeline.name(), services).register(config.routes);
            new Workbench(cluster, services).register(config.routes);
            new SteeringRoutes(cluster, lineage, pipeline.name(), services).register(config.routes);
            config.routes.get("/api/v1/alerts", request -> request.json(alerts.open()));
            config.routes.get("/health", request -> {
                lineage.requireReady();
                request.json(Map.of("status", "ready"));
            });
            if (cluster.registry() instanceof TopicRegistry registry) {
                new RegistryRoutes(registry).register(config.routes);
            }
        };
        try {
            this.site = new Site(settings, cluster, content);
        } catch (RuntimeException e) {
            feeds.close();
            throw e;
        }
    }

    /** Where a browser on this machine finds the UI. */
    public String url() {
        return site.url();
    }

    @Override
    public void close() {
        site.close();
        feeds.close();
    }
}
