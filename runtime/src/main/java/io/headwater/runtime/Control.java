package io.headwater.runtime;

import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** What users ask of one service, wherever and whenever it runs, by way of a compacted topic. */
public final class Control {
    private final ControlTopic topic;
    private final String snapshots;
    private final String wish;
    private final String removal;

    /**
     * A request for a new snapshot.
     *
     * @param number rises with each request
     * @param table a name or a pattern; null for all tables
     * @param keys if only these need to be sent again; a capture may send the whole table all the same
     */
    public record Request(
            long number, @Nullable String table, @Nullable RowKeys keys) {}

    /**
     * What has been asked of the service's instances. Numbers rise with each request, and are 0 before the first.
     *
     * @param number of the last pause or resumption
     * @param time when that was asked for
     * @param removal the number of the last removal, which is meant for the instances that ran at that time
     */
    record Orders(boolean paused, long number, long time, long removal) {}

    private record StoredRequest(
            @Nullable String table, @Nullable RowKeys keys) {}

    private record StoredWish(boolean paused) {}

    private record StoredRemoval() {}

    /** Takes the service's {@link ServiceContext#id()}. */
    public Control(Cluster cluster, String serviceId) {
        this.topic = cluster.control();
        this.snapshots = serviceId + "/snapshot/";
        this.wish = serviceId + "/state";
        this.removal = serviceId + "/removal";
    }

    public void requestSnapshot(@Nullable String table) {
        topic.write(snapshots + Objects.requireNonNullElse(table, ""), new StoredRequest(table, null));
    }

    /** Asks for some keys of one table. It replaces only an earlier such request for the same copy of that table. */
    public void requestKeys(String table, String copy, RowKeys keys) {
        topic.write(snapshots + table + "\n" + copy, new StoredRequest(table, keys));
    }

    /** Holds until {@link #resume()}, also for instances that start later. */
    public void pause() {
        topic.write(wish, new StoredWish(true));
    }

    /** Ends a pause, and starts again the instances that have failed. */
    public void resume() {
        topic.write(wish, new StoredWish(false));
    }

    /** Ends the instances that run now. One that starts later is a new beginning, and is not paused. */
    public void remove() {
        topic.write(removal, new StoredRemoval());
    }

    public boolean isPaused() {
        topic.refresh();
        return orders().paused;
    }

    /** The requests for snapshots after the one with this number, which is 0 before the first. */
    public List<Request> snapshotsAfter(long number) {
        topic.refresh();
        return topic.startingWith(snapshots).values().stream()
                .filter(entry -> entry.number() > number)
                .map(entry -> {
                    StoredRequest request = read(entry, StoredRequest.class);
                    return new Request(entry.number(), request.table, request.keys);
                })
                .sorted(Comparator.comparingLong(Request::number))
                .toList();
    }

    /** As of the last look at the topic. */
    Orders orders() {
        ControlTopic.Entry removed = topic.get(removal);
        ControlTopic.Entry wished = topic.get(wish);
        long lastRemoval = removed == null ? 0 : removed.number();
        if (removed != null) {
            read(removed, StoredRemoval.class);
        }
        return wished == null || wished.number() < lastRemoval
                ? new Orders(false, 0, 0, lastRemoval)
                : new Orders(read(wished, StoredWish.class).paused, wished.number(), wished.time(), lastRemoval);
    }

    private static <T extends Record> T read(ControlTopic.Entry entry, Class<T> type) {
        return Stored.read(entry.value(), type, ControlTopic.NAME);
    }
}
