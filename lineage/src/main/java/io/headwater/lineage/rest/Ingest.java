package io.headwater.lineage.rest;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.headwater.lineage.event.EventReader;
import io.headwater.lineage.event.MalformedEventException;
import io.headwater.lineage.fold.Intake;
import io.headwater.lineage.report.Json;
import io.headwater.metadata.MetadataTopics;
import io.javalin.http.BadRequestResponse;
import io.javalin.http.Context;
import io.javalin.http.HttpStatus;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;

/** OpenLineage's HTTP transport. */
final class Ingest {
    private static final int MOST_BATCH_BYTES = 32 << 20;

    private final Store store;

    Ingest(Store store) {
        this.store = store;
    }

    void one(Context context) throws IOException, InterruptedException {
        take(context, MetadataTopics.MAX_EVENT_BYTES, body -> List.of(Intake.ofEvent(EventReader.parse(body))));
        context.status(HttpStatus.CREATED);
    }

    void batch(Context context) throws IOException, InterruptedException {
        int count = take(context, MOST_BATCH_BYTES, Ingest::entries);
        ObjectNode reply = Json.object().put("status", "success");
        reply.putObject("summary")
                .put("received", count)
                .put("successful", count)
                .put("failed", 0);
        Reply.json(reply).send(context);
    }

    private int take(Context context, int mostBytes, Function<byte[], List<Intake.Entry>> read)
            throws IOException, InterruptedException {
        try {
            return Bodies.take(context, mostBytes, body -> store(read.apply(body)));
        } catch (MalformedEventException e) {
            throw new BadRequestResponse(e.getMessage() + ".");
        }
    }

    private int store(List<Intake.Entry> entries) throws InterruptedException {
        store.store(entries);
        return entries.size();
    }

    private static List<Intake.Entry> entries(byte[] body) {
        List<Intake.Entry> entries = new ArrayList<>();
        try (JsonParser parser = Reply.JSON.createParser(body)) {
            if (parser.nextToken() != JsonToken.START_ARRAY) {
                throw new MalformedEventException("A batch must be a JSON array of events");
            }
            while (parser.nextToken() != JsonToken.END_ARRAY) {
                try {
                    entries.add(Intake.ofEvent(Reply.JSON.readTree(parser)));
                } catch (MalformedEventException e) {
                    throw new MalformedEventException(
                            "Event [" + entries.size() + "]: " + e.getMessage() + ". None of the batch was stored");
                }
            }
            if (parser.nextToken() != null) {
                throw new MalformedEventException("A batch must be one JSON array, with nothing after it");
            }
        } catch (IOException e) {
            throw EventReader.notJson(e);
        }
        return entries;
    }
}
