package io.headwater.app.server;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.headwater.lineage.rest.Bodies;
import io.headwater.wire.TopicRegistry;
import io.headwater.wire.Topics;
import io.javalin.config.RoutesConfig;
import io.javalin.http.Context;
import io.javalin.http.Handler;
import io.javalin.http.HttpResponseException;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.stream.IntStream;
import org.apache.avro.Schema;

/** Confluent's schema registry API over the built-in registry. Its clients expect its errors, not problem documents. */
final class RegistryRoutes {
    private static final String MEDIA_TYPE = "application/vnd.schemaregistry.v1+json";
    private static final int MAX_SUBJECT = 500;
    private static final int MAX_REQUEST = Topics.MAX_RECORD_BYTES / 2;
    private static final ObjectMapper JSON = new ObjectMapper();

    private final TopicRegistry registry;

    private interface Answer {
        Object to(Context request) throws IOException, InterruptedException;
    }

    /** The first three digits of the code are the HTTP status. */
    private static final class Refusal extends RuntimeException {
        private static final long serialVersionUID = 1L;
        final int code;

        Refusal(int code, String message) {
            super(message);
            this.code = code;
        }
    }

    private record Version(String subject, int version, int id, String schema) {}

    private record Use(String subject, int version) {}

    RegistryRoutes(TopicRegistry registry) {
        this.registry = registry;
    }

    void register(RoutesConfig routes) {
        String subject = "/registry/subjects/{subject}";
        String version = subject + "/versions/{version}";
        routes.get("/registry", reply(request -> Map.of()));
        routes.get("/registry/subjects", reply(request -> registry.subjects().keySet()));
        routes.post(subject, posted(this::lookUp));
        routes.get(
                subject + "/versions",
                reply(request -> IntStream.rangeClosed(1, ids(request).size()).toArray()));
        routes.post(subject + "/versions", posted(this::add));
        routes.get(version, reply(this::version));
        routes.get(version + "/schema", reply(request -> JSON.readTree(version(request).schema)));
        routes.get("/registry/schemas/types", reply(request -> List.of("AVRO")));
        routes.get("/registry/schemas/ids/{id}", reply(request -> Map.of("schema", text(id(request)))));
        routes.get("/registry/schemas/ids/{id}/schema", reply(request -> JSON.readTree(text(id(request)))));
        routes.get("/registry/schemas/ids/{id}/versions", reply(this::uses));
        routes.get(
                "/registry/schemas/ids/{id}/subjects",
                reply(request -> uses(request).stream().map(Use::subject).toList()));
        for (String path : List.of("/registry/config", "/registry/config/{subject}")) {
            routes.get(path, reply(request -> Map.of("compatibilityLevel", "NONE")));
            routes.put(path, posted((request, body) -> configure(body)));
        }
        routes.get("/registry/mode", reply(request -> Map.of("mode", "READWRITE")));
        for (String path : List.of("", "/{version}")) {
            routes.post("/registry/compatibility/subjects/{subject}/versions" + path, posted((request, body) -> {
                schema(body);
                return Map.of("is_compatible", true);
            }));
        }
        routes.delete("/registry/subjects/<any>", reply(request -> {
            throw new Refusal(42205, "The built-in registry deletes nothing, since records may still need it.");
        }));
    }

    private Object add(Context request, JsonNode body) {
        String subject = request.pathParam("subject");
        if (subject.length() > MAX_SUBJECT) {
            throw new Refusal(42208, "A subject has at most " + MAX_SUBJECT + " characters.");
        }
        int id = registry.register(subject, schema(body));
        return new Version(subject, registry.versions(subject).indexOf(id) + 1, id, text(id));
    }

    private Object lookUp(Context request, JsonNode body) {
        String wanted = schema(body).toString();
        List<Integer> ids = ids(request);
        return IntStream.range(0, ids.size())
                .mapToObj(i -> new Version(request.pathParam("subject"), i + 1, ids.get(i), text(ids.get(i))))
                .filter(version -> version.schema.equals(wanted))
                .findFirst()
                .orElseThrow(() -> new Refusal(40403, "The subject has no such schema."));
    }

    private Version version(Context request) {
        List<Integer> ids = ids(request);
        String typed = request.pathParam("version");
        int number = typed.equals("latest") || typed.equals("-1")
                ? ids.size()
                : positive(typed).orElseThrow(() -> new Refusal(42202, "A version is a positive number, or latest."));
        if (number > ids.size()) {
            throw new Refusal(40402, "The subject has no version " + number + ".");
        }
        return new Version(request.pathParam("subject"), number, ids.get(number - 1), text(ids.get(number - 1)));
    }

    private List<Use> uses(Context request) {
        int id = id(request);
        return registry.subjects().entrySet().stream()
                .map(subject -> new Use(subject.getKey(), subject.getValue().indexOf(id) + 1))
                .filter(use -> use.version > 0)
                .toList();
    }

    private List<Integer> ids(Context request) {
        List<Integer> ids = registry.versions(request.pathParam("subject"));
        if (ids.isEmpty()) {
            throw new Refusal(40401, "There is no such subject.");
        }
        return ids;
    }

    private int id(Context request) {
        return positive(request.pathParam("id"))
                .filter(id -> registry.schema(id).isPresent())
                .orElseThrow(() -> new Refusal(40403, "There is no such schema."));
    }

    private String text(int id) {
        return registry.schema(id).orElseThrow().toString();
    }

    private static Object configure(JsonNode body) {
        if (!body.path("compatibility").asText().equalsIgnoreCase("NONE")) {
            throw new Refusal(42203, "The built-in registry checks no compatibility: the only level is NONE.");
        }
        return Map.of("compatibility", "NONE");
    }

    private static Schema schema(JsonNode body) {
        if (!body.path("schemaType").asText("AVRO").equals("AVRO")
                || !body.path("references").isEmpty()) {
            throw new Refusal(42201, "The built-in registry takes only Avro schemas, without references.");
        }
        String text = body.path("schema").asText();
        Bodies.requireRoom(text.getBytes(StandardCharsets.UTF_8));
        try {
            return new Schema.Parser().parse(text);
        } catch (StackOverflowError e) {
            throw new Refusal(42201, "The schema's types name one another too deeply for Avro to read it.");
        } catch (RuntimeException e) {
            throw new Refusal(42201, "The member schema is not a valid Avro schema: " + e.getMessage());
        }
    }

    private static JsonNode json(byte[] body) {
        try {
            return JSON.readTree(body);
        } catch (IOException e) {
            throw new Refusal(40000, "The request's body is not JSON.");
        }
    }

    private static Optional<Integer> positive(String typed) {
        return Optional.of(typed).filter(text -> text.matches("[1-9]\\d{0,8}")).map(Integer::valueOf);
    }

    private static Handler posted(BiFunction<Context, JsonNode, Object> answer) {
        return reply(request -> {
            try {
                return Bodies.take(request, MAX_REQUEST, body -> answer.apply(request, json(body)));
            } catch (HttpResponseException e) {
                throw new Refusal(e.getStatus() * 100, String.valueOf(e.getMessage()));
            }
        });
    }

    private static Handler reply(Answer answer) {
        return request -> {
            Object body;
            try {
                body = answer.to(request);
            } catch (Refusal refusal) {
                request.status(refusal.code / 100);
                body = Map.of("error_code", refusal.code, "message", Objects.toString(refusal.getMessage()));
            }
            request.contentType(MEDIA_TYPE).result(JSON.writeValueAsBytes(body));
        };
    }
}
