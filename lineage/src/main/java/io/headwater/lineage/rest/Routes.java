package io.headwater.lineage.rest;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.headwater.lineage.export.OpenLineage;
import io.headwater.lineage.fold.Intake;
import io.headwater.lineage.graph.Estate;
import io.headwater.lineage.graph.View;
import io.headwater.lineage.report.Details;
import io.headwater.lineage.report.History;
import io.headwater.lineage.report.Landscape;
import io.headwater.lineage.report.Overview;
import io.javalin.config.RoutesConfig;
import io.javalin.http.Context;
import io.javalin.http.HttpStatus;
import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import java.util.Objects;
import java.util.function.BiFunction;
import java.util.function.Supplier;
import org.snakeyaml.engine.v2.api.Load;
import org.snakeyaml.engine.v2.api.LoadSettings;

/** The routes of openapi.yaml. */
public final class Routes {
    private static final String API = "/api/v1";

    private final Supplier<Estate> estate;
    private final Store store;

    /** {@code estate} throws an {@link io.javalin.http.HttpResponseException} while it is not ready. */
    public Routes(Supplier<Estate> estate, Store store) {
        this.estate = estate;
        this.store = store;
    }

    public void addTo(RoutesConfig routes) {
        ask(routes, "/overview", (view, query) -> Reply.json(Overview.of(view)));
        ask(routes, "/search", Questions::search);
        ask(routes, "/nodes/{id}", Questions::details);
        ask(routes, "/nodes/{id}/lineage", Questions::lineage);
        ask(routes, "/nodes/{id}/impact", Questions::impact);
        ask(
                routes,
                "/nodes/{id}/schemas",
                (view, query) -> Reply.json(History.schemas(view, Questions.node(view, query))));
        ask(
                routes,
                "/nodes/{id}/series",
                (view, query) -> Reply.json(Details.series(view, Questions.node(view, query))));
        ask(routes, "/graph", Questions::whole);
        ask(routes, "/hosts/{name}/impact", Questions::hostImpact);
        ask(routes, "/services", (view, query) -> Reply.json(Overview.services(view, query.limit(1_000))));
        ask(routes, "/landscape", (view, query) -> Reply.json(Landscape.of(view, query.limit(2_000))));
        ask(routes, "/changes", Questions::changes);
        routes.delete(API + "/nodes/{id}", this::retire);
        Ingest ingest = new Ingest(store);
        routes.post(API + "/lineage", ingest::one);
        routes.post(API + "/lineage/batch", ingest::batch);
        routes.get(API + "/openapi.json", context -> Reply.json(openApi()).send(context));
    }

    private void ask(RoutesConfig routes, String path, BiFunction<View, Query, Reply> question) {
        routes.get(
                API + path,
                context -> estate.get()
                        .read(view -> question.apply(view, new Query(context)))
                        .send(context));
    }

    private void retire(Context context) throws InterruptedException {
        ObjectNode event =
                estate.get().read(view -> OpenLineage.retirement(view, Questions.node(view, new Query(context))));
        store.store(List.of(Intake.ofEvent(event)));
        context.status(HttpStatus.NO_CONTENT);
    }

    private static JsonNode openApi() throws IOException {
        try (InputStream yaml = Objects.requireNonNull(Routes.class.getResourceAsStream("openapi.yaml"))) {
            return Reply.JSON.valueToTree(new Load(LoadSettings.builder().build()).loadFromInputStream(yaml));
        }
    }
}
