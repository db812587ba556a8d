package io.headwater.feeds;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.dataformat.yaml.YAMLGenerator;
import com.fasterxml.jackson.dataformat.yaml.YAMLMapper;
import io.headwater.schematypes.TableSchema;
import java.io.IOException;
import java.util.Collection;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;

/** A feed's AsyncAPI 3.0 document, from the side of a client. */
final class AsyncApi {
    /** The jar's manifest has it; a folder of classes does not. */
    static final String RELEASE =
            Objects.requireNonNullElse(AsyncApi.class.getPackage().getImplementationVersion(), "unpackaged");

    private static final YAMLMapper YAML = YAMLMapper.builder()
            .disable(YAMLGenerator.Feature.WRITE_DOC_START_MARKER, YAMLGenerator.Feature.SPLIT_LINES)
            .build();

    private AsyncApi() {}

    /** In YAML, as UTF-8. */
    static byte[] of(Feed feed, Collection<TableSchema> tables, String protocol, String host) throws IOException {
        ObjectNode document = Json.object().put("asyncapi", "3.0.0");
        document.putObject("info")
                .put("title", feed.name())
                .put("version", RELEASE)
                .put("description", "Committed changes of " + String.join(", ", feed.topics()) + ", from Headwater.");
        document.put("defaultContentType", "application/json");
        ObjectNode server = document.putObject("servers").putObject("headwater");
        server.put("host", host).put("protocol", protocol);
        ArrayNode security = server.putArray("security");

        ObjectNode channel = document.putObject("channels").putObject("changes").put("address", feed.path());
        channel.putObject("messages").set("records", reference("#/components/messages/records"));
        ObjectNode socket = channel.putObject("bindings").putObject("ws").put("method", "GET");
        socket.putObject("query")
                .put("type", "object")
                .putObject("properties")
                .putObject("begin")
                .put("type", "string")
                .put("default", "earliest")
                .put("description", "earliest, now, an ISO 8601 time with its zone, or the pos of a record");

        ObjectNode operation = document.putObject("operations").putObject("receiveChanges");
        operation.put("action", "receive").set("channel", reference("#/channels/changes"));
        operation.putArray("messages").add(reference("#/channels/changes/messages/records"));

        ObjectNode components = document.putObject("components");
        for (String scheme : List.of("bearer", "basic")) {
            components
                    .withObjectProperty("securitySchemes")
                    .putObject(scheme)
                    .put("type", "http")
                    .put("scheme", scheme)
                    .put("description", "A token with the right data, if the server has tokens");
            security.add(reference("#/components/securitySchemes/" + scheme));
        }
        ObjectNode message =
                components.putObject("messages").putObject("records").put("name", "records");
        ObjectNode schemas = schemas(feed, tables);
        ObjectNode record = Json.object();
        ArrayNode kinds = record.putArray("anyOf");
        schemas.fieldNames().forEachRemaining(name -> kinds.add(reference("#/components/schemas/" + name)));
        message.putObject("payload")
                .put("type", "array")
                .set("items", feed.cloudevents() ? Schemas.envelope(record) : record);
        components.set("schemas", schemas);
        return YAML.writeValueAsBytes(document);
    }

    private static ObjectNode schemas(Feed feed, Collection<TableSchema> tables) {
        ObjectNode schemas = Json.object();
        Stream.concat(
                        Stream.of(Kind.SCHEMA, Kind.STREAM_METADATA, Kind.OBJECT_METADATA, Kind.ERROR),
                        Stream.of(Kind.DDL, Kind.COMMIT).filter(feed::sends))
                .forEach(kind -> schemas.set(kind.label(), Schemas.of(kind)));
        for (TableSchema table : new LinkedHashSet<>(tables)) {
            String name = "changes_of_" + table.name().toString().replaceAll("[^A-Za-z0-9_]", "_");
            schemas.set(schemas.has(name) ? name + "_" + schemas.size() : name, Schemas.changes(table));
        }
        if (tables.isEmpty()) {
            schemas.set("changes", Schemas.anyChanges());
        }
        return schemas;
    }

    private static ObjectNode reference(String target) {
        return Json.object().put("$ref", target);
    }
}
