package io.headwater.app.server;

import io.javalin.config.JavalinConfig;
import io.javalin.http.ContentType;
import io.javalin.http.Context;
import io.javalin.http.NotFoundResponse;
import io.javalin.http.staticfiles.Location;
import java.io.InputStream;
import java.util.regex.Pattern;

/** Serves the web UI from its jar. Any address that is not a file or part of the API is one of the UI's views. */
final class Pages {
    private static final String FOLDER = "/io/headwater/ui";
    private static final Pattern NO_VIEW = Pattern.compile("/(api|registry|services|health|metrics|assets)(/.*)?");
    private static final String POLICY = "default-src 'self'; img-src 'self' data: blob:;"
            + " style-src 'self' 'unsafe-inline'; frame-ancestors 'none'; base-uri 'none'; form-action 'self'";

    private Pages() {}

    static void register(JavalinConfig config) {
        config.routes.before(request -> request.header("Content-Security-Policy", POLICY)
                .header("X-Content-Type-Options", "nosniff")
                .header("Referrer-Policy", "same-origin"));
        // A build that skipped the UI has no such folder.
        if (Pages.class.getResource(FOLDER + "/index.html") != null) {
            config.staticFiles.add(FOLDER, Location.CLASSPATH);
        }
        config.spaRoot.addHandler("/", Pages::view);
    }

    private static void view(Context request) {
        InputStream page = NO_VIEW.matcher(request.path()).matches()
                ? null
                : Pages.class.getResourceAsStream(FOLDER + "/index.html");
        if (page == null) {
            throw new NotFoundResponse("There is no such route. /api/v1/openapi.json lists them.");
        }
        request.contentType(ContentType.TEXT_HTML)
                .header("Cache-Control", "no-cache")
                .result(page);
    }
}
