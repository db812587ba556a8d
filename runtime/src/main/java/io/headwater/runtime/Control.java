package io.headwater.runtime;

import io.headwater.wire.Journal;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** What users ask of one service, wherever and whenever it runs, by way of a compacted topic. For one thread. */
public final class Control implements AutoCloseable {
    private static final String TOPIC = "_headwater.control";

    private final Journal journal;
    private final String prefix;
    private final List<Request> requests = new ArrayList<>();

    /**
     * A request for a new snapshot.
     *
     * @param number rises with each request
     * @param table a name or a pattern; null for all tables
     */
    public record Request(long number, @Nullable String table) {}

    private record StoredRequest(@Nullable String table) {}

    /** Takes the service's {@link ServiceContext#id()}. */
    public Control(Cluster cluster, String serviceId) {
        this.journal = cluster.compactedJournal(TOPIC);
        this.prefix = serviceId + "/snapshot/";
    }

    public void requestSnapshot(@Nullable String table) {
        journal.append(
                prefix + Objects.requireNonNullElse(table, ""),
                Stored.write(new StoredRequest(table)).getBytes(StandardCharsets.UTF_8));
    }

    /** The requests for snapshots after the one with this number, which is 0 before the first. */
    public List<Request> snapshotsAfter(long number) {
        journal.readNew(record -> {
            if (record.value() != null && new String(record.key(), StandardCharsets.UTF_8).startsWith(prefix)) {
                StoredRequest request =
                        Stored.read(new String(record.value(), StandardCharsets.UTF_8), StoredRequest.class, TOPIC);
                requests.add(new Request(record.offset() + 1, request.table));
            }
        });
        requests.removeIf(request -> request.number <= number);
        return List.copyOf(requests);
    }

    @Override
    public void close() {
        journal.close();
    }
}
