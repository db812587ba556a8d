package io.headwater.benchmarks.lineage;

import io.headwater.benchmarks.Api;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;

/**
 * The times of one kind of question, from sending it to the last byte of its reply.
 *
 * @param millis sorted
 * @param nodes the mean size of a reply
 */
record Latencies(List<Double> millis, double nodes) {
    private static final int AT_LEAST = 3;

    static Latencies measure(Catalog catalog, List<String> paths, Duration time) throws IOException {
        return measure(catalog, paths, time, false);
    }

    /** Asks for the first third of {@code time} to warm up, and times the rest, going round the paths. */
    static Latencies measure(Catalog catalog, List<String> paths, Duration time, boolean mayBeEmpty)
            throws IOException {
        long start = System.nanoTime();
        int next = 0;
        while (System.nanoTime() - start < time.toNanos() / 3) {
            catalog.api().get(paths.get(next++ % paths.size()));
        }
        List<Double> millis = new ArrayList<>();
        List<byte[]> replies = new ArrayList<>();
        while (millis.size() < AT_LEAST || System.nanoTime() - start < time.toNanos()) {
            String path = paths.get(next++ % paths.size());
            long sent = System.nanoTime();
            byte[] reply = catalog.api().get(path);
            millis.add((System.nanoTime() - sent) / 1e6);
            if (replies.size() < paths.size()) {
                replies.add(reply);
            }
        }
        long nodes = 0;
        for (byte[] reply : replies) {
            int size = catalog.size(Api.JSON.readTree(reply));
            if (size == 0 && !mayBeEmpty) {
                throw new IOException(catalog.name() + " gave an empty answer to a question like " + paths.get(0));
            }
            nodes += size;
        }
        Collections.sort(millis);
        return new Latencies(millis, (double) nodes / replies.size());
    }

    /** The time that this share of the replies stayed within. */
    double percentile(double share) {
        return millis.get((int) Math.ceil(share * millis.size()) - 1);
    }

    String text(double share) {
        double time = percentile(share);
        return String.format(Locale.ROOT, time < 10 ? "%.2f ms" : "%,.0f ms", time);
    }

    String nodesText() {
        return String.format(Locale.ROOT, "%,.0f", nodes);
    }
}
