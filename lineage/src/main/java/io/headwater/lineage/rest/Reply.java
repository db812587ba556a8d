package io.headwater.lineage.rest;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.javalin.http.Context;
import java.nio.charset.StandardCharsets;

/** An answer that no longer refers to the graph, so it can be sent after the lock is released. */
@FunctionalInterface
interface Reply {
    ObjectMapper JSON = new ObjectMapper();

    void send(Context context) throws JsonProcessingException;

    static Reply json(JsonNode json) {
        return context -> context.contentType("application/json").result(JSON.writeValueAsBytes(json));
    }

    static Reply text(String mediaType, String text) {
        return context ->
                context.contentType(mediaType + "; charset=utf-8").result(text.getBytes(StandardCharsets.UTF_8));
    }
}
