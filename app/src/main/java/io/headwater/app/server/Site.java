package io.headwater.app.server;

import io.headwater.lineage.rest.Problems;
import io.headwater.operations.metrics.MetricsRoute;
import io.headwater.runtime.Cluster;
import io.headwater.schematypes.HeadwaterException;
import io.javalin.Javalin;
import io.javalin.config.JavalinConfig;
import io.javalin.util.JavalinBindException;
import java.util.function.Consumer;

/** One guarded HTTP port, which serves the process's metrics and whatever else it is given. */
public final class Site implements AutoCloseable {
    private final Listener listener;
    private final Javalin javalin;

    /** Starts listening. */
    public Site(ServerSettings settings, Cluster cluster, Consumer<JavalinConfig> content) {
        this.listener = new Listener(settings);
        this.javalin = Javalin.create(config -> {
            config.startup.showJavalinBanner = false;
            config.startup.showOldJavalinVersionWarning = false;
            config.startup.startupWatcherEnabled = false;
            listener.configure(config.jetty);
            new Access(settings.tokens()).register(config.routes);
            Problems.install(config);
            new MetricsRoute(cluster).register(config.routes);
            content.accept(config);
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

    /** Where a client on this machine finds it. */
    public String url() {
        return listener.url(javalin.port());
    }

    @Override
    public void close() {
        javalin.stop();
    }
}
