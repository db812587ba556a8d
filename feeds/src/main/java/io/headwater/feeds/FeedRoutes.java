package io.headwater.feeds;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.headwater.runtime.Faults;
import io.headwater.runtime.PassingFault;
import io.headwater.schematypes.HeadwaterException;
import io.javalin.config.RoutesConfig;
import io.javalin.http.BadRequestResponse;
import io.javalin.http.ContentTooLargeResponse;
import io.javalin.http.Context;
import io.javalin.http.GoneResponse;
import io.javalin.http.Handler;
import io.javalin.http.HttpStatus;
import io.javalin.http.ServiceUnavailableResponse;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Map;
import org.apache.kafka.common.KafkaException;

/** Lists, makes, shows and deletes feeds. */
final class FeedRoutes {
    private static final int LONGEST_DEFINITION = 64 << 10;

    private final Catalog catalog;
    private final Feeds.Definitions definitions;

    FeedRoutes(Catalog catalog, Feeds.Definitions definitions) {
        this.catalog = catalog;
        this.definitions = definitions;
    }

    void register(RoutesConfig routes) {
        String one = Feed.PATH + "/{name}";
        routes.get(Feed.PATH, refusing(this::list));
        routes.get(one, refusing(request -> request.json(describe(request, named(request)))));
        routes.post(one, refusing(this::create));
        routes.delete(one, refusing(this::delete));
        routes.get(one + "/yaml", refusing(this::document));
    }

    /** Gives each foreseen fault its status. */
    static Handler refusing(Handler handler) {
        return request -> {
            try {
                handler.handle(request);
            } catch (Gone e) {
                throw new GoneResponse(Faults.describe(e));
            } catch (HeadwaterException e) {
                throw new BadRequestResponse(Faults.describe(e));
            } catch (KafkaException | PassingFault | UncheckedIOException e) {
                throw new ServiceUnavailableResponse(Faults.describe(e));
            }
        };
    }

    static String socketUrl(Context request, Feed feed) {
        return socketScheme(request) + "://" + request.host() + feed.path();
    }

    private static String socketScheme(Context request) {
        return request.scheme().equals("https") ? "wss" : "ws";
    }

    private void list(Context request) {
        catalog.refresh();
        request.json(Map.of(
                "items",
                catalog.all().stream().map(feed -> describe(request, feed)).toList()));
    }

    private void create(Context request) {
        if (request.bodyAsBytes().length > LONGEST_DEFINITION) {
            throw new ContentTooLargeResponse("A feed's definition has at most 64 KiB. Name topics by patterns.");
        }
        ServedFeed feed = catalog.create(definitions.read(request.pathParam("name"), request.body()));
        request.status(HttpStatus.CREATED)
                .header("Location", feed.feed().path())
                .json(describe(request, feed));
    }

    private void delete(Context request) {
        catalog.delete(request.pathParam("name"));
        request.status(HttpStatus.NO_CONTENT);
    }

    private void document(Context request) throws IOException {
        ServedFeed feed = named(request);
        request.contentType("application/yaml")
                .result(AsyncApi.of(
                        feed.feed(),
                        feed.findTables().values(),
                        socketScheme(request),
                        String.valueOf(request.host())));
    }

    private ServedFeed named(Context request) {
        return catalog.require(request.pathParam("name"));
    }

    private static JsonNode describe(Context request, ServedFeed feed) {
        ObjectNode described = Json.MAPPER.valueToTree(feed.feed());
        return described
                .put("origin", feed.revision() == ServedFeed.FROM_FILE ? "file" : "api")
                .put("clients", feed.clients.size())
                .put("url", socketUrl(request, feed.feed()))
                .put(
                        "asyncapi",
                        request.scheme() + "://" + request.host() + feed.feed().path() + "/yaml");
    }
}
