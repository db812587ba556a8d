package io.headwater.benchmarks.lineage;

import com.fasterxml.jackson.databind.JsonNode;
import io.headwater.benchmarks.Api;
import io.headwater.benchmarks.lineage.Estate.Ref;
import java.io.IOException;
import java.util.Set;
import java.util.concurrent.ExecutionException;

/** A running lineage server. Questions are returned as paths, so that only the request itself is timed. */
interface Catalog extends AutoCloseable {
    /** Where both products take one OpenLineage event. */
    String INGEST = "/api/v1/lineage";

    String name();

    Api api();

    /** Returns once queries see this many jobs, whose events have been acknowledged. */
    void awaitVisible(int jobs);

    /** Does what an operator would do after a large load. */
    default void tidy() {}

    String datasetLineage(Ref dataset, int depth) throws IOException;

    /** All that is connected to the dataset, which is the whole estate. */
    String wholeGraph(Ref dataset);

    String columnUpstream(Ref dataset, String column) throws IOException;

    default String search(String text) {
        return "/api/v1/search?limit=20&q=" + Api.encode(text);
    }

    /** The number of nodes in the reply to one of those questions. */
    int size(JsonNode reply);

    long storedBytes() throws ExecutionException, InterruptedException;

    /** The edges that it draws around the estate's jobs, written as {@link Estate#edges} has them. */
    Set<String> edges(Estate estate) throws IOException;

    @Override
    void close();
}
