package io.headwater.operations.metrics;

import io.headwater.runtime.Cluster;
import io.javalin.config.RoutesConfig;
import org.jspecify.annotations.Nullable;

/** {@code GET /metrics}. The Prometheus library is not loaded before the first request. */
public final class MetricsRoute {
    private final Cluster cluster;
    private @Nullable Metrics metrics;

    public MetricsRoute(Cluster cluster) {
        this.cluster = cluster;
    }

    public void register(RoutesConfig routes) {
        routes.get(
                "/metrics",
                request ->
                        request.contentType(Metrics.MEDIA_TYPE).result(metrics().scrape()));
    }

    private synchronized Metrics metrics() {
        if (metrics == null) {
            metrics = new Metrics(cluster.metadata()::statuses);
        }
        return metrics;
    }
}
