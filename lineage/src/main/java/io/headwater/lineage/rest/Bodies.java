package io.headwater.lineage.rest;

import com.fasterxml.jackson.core.JsonParser;
import io.javalin.http.BadRequestResponse;
import io.javalin.http.Context;
import io.javalin.http.HttpResponseException;
import java.io.ByteArrayInputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.SequenceInputStream;
import java.util.Locale;
import java.util.Objects;
import java.util.concurrent.Semaphore;
import java.util.zip.GZIPInputStream;
import java.util.zip.ZipException;

/** Reads the JSON bodies of requests, plain or in gzip, so that none can exhaust the heap. */
public final class Bodies {
    private static final int SMALL_BYTES = 256 << 10;

    /** In a tree, a token of one byte may take 70. */
    private static final long MOST_TOKENS = Runtime.getRuntime().maxMemory() / 200;

    /** A large body takes ten times its size in memory, so a process works on one at a time. */
    private static final Semaphore LARGE = new Semaphore(1, true);

    /** All that is done with a body while it, or what is made of it, is held. */
    public interface Work<T> {
        T on(byte[] body) throws InterruptedException;
    }

    private Bodies() {}

    /** Refuses with an {@link HttpResponseException}. */
    public static <T> T take(Context context, int mostBytes, Work<T> work) throws IOException, InterruptedException {
        try (InputStream in = decoded(context)) {
            byte[] start = in.readNBytes(SMALL_BYTES);
            if (start.length < SMALL_BYTES) {
                return work.on(start);
            }
            LARGE.acquire();
            try {
                byte[] body = new SequenceInputStream(new ByteArrayInputStream(start), in).readNBytes(mostBytes + 1);
                if (body.length > mostBytes) {
                    throw new HttpResponseException(
                            413, "The body is larger than " + (mostBytes >> 20) + " MiB. Send it as several requests.");
                }
                requireRoom(body);
                return work.on(body);
            } finally {
                LARGE.release();
            }
        } catch (ZipException | EOFException e) {
            throw new BadRequestResponse("The body is cut short, or is not the gzip that Content-Encoding names.");
        }
    }

    /** Refuses JSON whose tree would not fit this server's heap. What is not JSON is left to its reader to refuse. */
    public static void requireRoom(byte[] json) {
        if (json.length <= MOST_TOKENS) {
            return;
        }
        long tokens = 0;
        try (JsonParser parser = Reply.JSON.createParser(json).enable(JsonParser.Feature.ALLOW_COMMENTS)) {
            while (tokens <= MOST_TOKENS && parser.nextToken() != null) {
                tokens++;
            }
        } catch (IOException e) {
            return;
        }
        if (tokens > MOST_TOKENS) {
            throw new HttpResponseException(
                    413,
                    "The JSON has more than " + MOST_TOKENS + " tokens, which is all that this server's heap holds."
                            + " Send less at once, or raise -Xmx in JAVA_OPTS.");
        }
    }

    private static InputStream decoded(Context context) throws IOException {
        return switch (Objects.requireNonNullElse(context.header("Content-Encoding"), "identity")
                .toLowerCase(Locale.ROOT)) {
            case "identity" -> context.bodyInputStream();
            case "gzip" -> new GZIPInputStream(context.bodyInputStream(), 8192);
            default -> throw new HttpResponseException(415, "Content-Encoding must be gzip, or absent.");
        };
    }
}
