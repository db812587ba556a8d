package io.headwater.app.server;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.headwater.app.Http;
import io.headwater.app.Rig;
import io.headwater.app.run.Runner;
import io.javalin.Javalin;
import java.nio.file.Path;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import org.assertj.core.util.introspection.FieldSupport;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class OpenApiTest {
    private static final String OPEN = "anyone";

    @Test
    void theDocumentDescribesEveryRouteOfTheServerWithItsRight(@TempDir Path folder) throws Exception {
        try (Rig rig = new Rig(folder).services("server: {port: 0}")) {
            Runner runner = rig.start();
            JsonNode document = new Http(runner.url().orElseThrow()).get("/api/v1/openapi.json");
            Javalin javalin = FieldSupport.extraction().fieldValue("server.site.javalin", Javalin.class, runner);

            assertThat(described(document)).containsExactlyInAnyOrderEntriesOf(registered(javalin));
        }
    }

    /** A socket is opened by a GET. */
    private static Map<String, String> registered(Javalin javalin) {
        Map<String, String> routes = new TreeMap<>();
        var router = javalin.unsafe.internalRouter;
        router.allHttpHandlers().stream()
                .map(handler -> handler.endpoint)
                .filter(route -> route.method.isHttpMethod())
                .forEach(route -> add(routes, route.method.name(), route.path));
        router.allWsHandlers().stream()
                .filter(socket -> socket.getType().name().equals("WEBSOCKET"))
                .forEach(socket -> add(routes, "GET", socket.getPath()));
        return routes;
    }

    private static void add(Map<String, String> routes, String method, String path) {
        routes.put(
                route(method, path),
                Rights.needed(method, path)
                        .map(right -> right.name().toLowerCase(Locale.ROOT))
                        .orElse(OPEN));
    }

    private static Map<String, String> described(JsonNode document) {
        Map<String, String> routes = new TreeMap<>();
        document.get("paths").forEachEntry((path, item) -> {
            String base =
                    (item.has("servers") ? item : document).at("/servers/0/url").asText();
            item.forEachEntry((method, operation) -> {
                if (operation.has("operationId")) {
                    routes.put(
                            route(method.toUpperCase(Locale.ROOT), base.replaceFirst("/$", "") + path),
                            (operation.has("security") ? operation : document)
                                    .at("/security/0/token/0")
                                    .asText(OPEN));
                }
            });
        });
        return routes;
    }

    private static String route(String method, String path) {
        return method + " " + path.replaceAll("\\{\\w+}|<\\w+>", "{}");
    }
}
