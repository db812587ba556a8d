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
import io.javalin.http.HttpResponseException;
import io.javalin.http.HttpStatus;
import java.io.ByteArrayInputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.SequenceInputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.concurrent.Semaphore;
import java.util.function.Function;
import java.util.zip.GZIPInputStream;
import java.util.zip.ZipException;

/** OpenLineage's HTTP transport. */
final class Ingest {
    private static final int MOST_BATCH_BYTES = 32 << 20;
    private static final int SMALL_BYTES = 256 << 10;

    private final Store store;
    /** A large body takes ten times its size in memory, so one is read at a time. */
    private final Semaphore large = new Semaphore(1, true);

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
        try (InputStream in = decoded(context)) {
            byte[] start = in.readNBytes(SMALL_BYTES);
            if (start.length < SMALL_BYTES) {
                return store(read.apply(start));
            }
            large.acquire();
            try {
                byte[] body = new SequenceInputStream(new ByteArrayInputStream(start), in).readNBytes(mostBytes + 1);
                if (body.length > mostBytes) {
                    throw new HttpResponseException(
                            413, "The body is larger than " + (mostBytes >> 20) + " MiB. Send it as several requests.");
                }
                return store(read.apply(body));
            } finally {
                large.release();
            }
        } catch (ZipException | EOFException e) {
            throw new BadRequestResponse("The body is cut short, or is not the gzip that Content-Encoding names.");
        } catch (MalformedEventException e) {
            throw new BadRequestResponse(e.getMessage() + ".");
        }
    }

    private int store(List<Intake.Entry> entries) throws InterruptedException {
        store.store(entries);
        return entries.size();
    }

    private static InputStream decoded(Context context) throws IOException {
        return switch (Objects.requireNonNullElse(context.header("Content-Encoding"), "identity")
                .toLowerCase(Locale.ROOT)) {
            case "identity" -> context.bodyInputStream();
            case "gzip" -> new GZIPInputStream(context.bodyInputStream(), 8192);
            default -> throw new HttpResponseException(415, "Content-Encoding must be gzip, or absent.");
        };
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
