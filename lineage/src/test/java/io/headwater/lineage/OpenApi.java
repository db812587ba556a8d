package io.headwater.lineage;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.networknt.schema.Schema;
import com.networknt.schema.SchemaRegistry;
import com.networknt.schema.SpecificationVersion;
import java.net.http.HttpResponse;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;

/** Holds requests and replies against the document. A parameter or property that it does not describe is an error. */
final class OpenApi {
    private final JsonNode document;
    private final Map<JsonNode, Schema> schemas = new HashMap<>();

    OpenApi(JsonNode document) {
        this.document = document;
    }

    void check(String method, String pathAndQuery, HttpResponse<String> response) {
        String[] parts = pathAndQuery.split("\\?", 2);
        JsonNode operation = document.get("paths")
                .propertyStream()
                .filter(path -> parts[0].matches(path.getKey().replaceAll("\\{\\w+}", "[^/]+")))
                .findFirst()
                .orElseThrow()
                .getValue()
                .get(method.toLowerCase(Locale.ROOT));
        for (String parameter : parts.length == 1 ? new String[0] : parts[1].split("&", -1)) {
            assertThat(operation
                            .get("parameters")
                            .valueStream()
                            .map(one -> resolved(one).get("name").asText()))
                    .contains(parameter.split("=", 2)[0]);
        }
        JsonNode described = resolved(
                operation.get("responses").get(response.statusCode() < 400 ? "" + response.statusCode() : "default"));
        if (!described.has("content")) {
            assertThat(response.body()).isEmpty();
            return;
        }
        String type =
                response.headers().firstValue("Content-Type").orElseThrow().split(";", 2)[0];
        assertThat(described.get("content").has(type)).as(type).isTrue();
        if (type.matches(".*[/+]json")) {
            Schema schema = schemas.computeIfAbsent(
                    described.get("content").get(type).get("schema"),
                    json -> SchemaRegistry.withDefaultDialect(SpecificationVersion.DRAFT_2020_12)
                            .getSchema(closed(json, false)));
            assertThat(schema.validate(Api.parse(response.body())))
                    .as(pathAndQuery)
                    .isEmpty();
        }
    }

    private JsonNode resolved(JsonNode json) {
        return json.has("$ref") ? document.at(json.get("$ref").asText().substring(1)) : json;
    }

    /** Inlines references, and forbids other properties wherever an object is described as a whole. */
    private JsonNode closed(JsonNode given, boolean part) {
        ObjectNode schema = resolved(given).deepCopy();
        schema.path("properties")
                .properties()
                .forEach(property -> property.setValue(closed(property.getValue(), false)));
        if (schema.has("items")) {
            schema.set("items", closed(schema.get("items"), false));
        }
        for (int i = 0; i < schema.path("allOf").size(); i++) {
            schema.withArray("allOf").set(i, closed(schema.get("allOf").get(i), true));
        }
        return !part && (schema.has("properties") || schema.has("allOf"))
                ? schema.put("unevaluatedProperties", false)
                : schema;
    }
}
