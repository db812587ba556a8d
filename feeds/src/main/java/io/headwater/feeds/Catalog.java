package io.headwater.feeds;

import io.headwater.runtime.Cluster;
import io.headwater.runtime.ControlTopic;
import io.headwater.runtime.Faults;
import io.headwater.runtime.PassingFault;
import io.headwater.runtime.Spelling;
import io.headwater.runtime.Stored;
import io.headwater.schematypes.HeadwaterException;
import io.javalin.http.ConflictResponse;
import io.javalin.http.NotFoundResponse;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The feeds of the pipeline file, and those that were made over the API of any server. Safe for many threads. */
final class Catalog implements AutoCloseable {
    private static final String PREFIX = "feed/";
    private static final int MAX_FEEDS = 1000;

    private final Cluster cluster;
    private final String pipeline;
    private final Map<String, ServedFeed> served = new ConcurrentSkipListMap<>();
    private final Map<String, String> unreadable = new HashMap<>();
    private final Map<String, Long> revisions = new HashMap<>();
    private boolean closed;

    /**
     * An entry of the control topic.
     *
     * @param pipeline under which lineage shows the feed, whichever server serves it
     * @param feed null once it has been deleted
     */
    private record Definition(String pipeline, @Nullable Feed feed) {}

    Catalog(Cluster cluster, String pipeline, List<Feed> fromFile) {
        this.cluster = cluster;
        this.pipeline = pipeline;
        fromFile.forEach(
                feed -> served.put(feed.name(), new ServedFeed(cluster, pipeline, feed, ServedFeed.FROM_FILE)));
    }

    /** As of the last {@link #refresh}, by name. */
    Collection<ServedFeed> all() {
        return served.values();
    }

    synchronized ServedFeed require(String name) {
        refresh();
        ServedFeed feed = served.get(name);
        if (feed != null) {
            return feed;
        }
        if (unreadable.containsKey(name)) {
            throw new ConflictResponse(unreadable.get(name));
        }
        throw new NotFoundResponse("There is no such feed." + Spelling.didYouMean(name, served.keySet()));
    }

    synchronized ServedFeed create(Feed feed) {
        refresh();
        if (Stream.concat(served.keySet().stream(), unreadable.keySet().stream())
                .anyMatch(feed.name()::equalsIgnoreCase)) {
            throw new ConflictResponse(
                    "There is a feed " + feed.name() + " already. Delete it, or choose another name.");
        }
        if (served.size() >= MAX_FEEDS) {
            throw new ConflictResponse("There are " + MAX_FEEDS + " feeds, which is the limit. Delete one first.");
        }
        cluster.control().write(PREFIX + feed.name(), new Definition(pipeline, feed));
        return require(feed.name());
    }

    synchronized void delete(String name) {
        if (require(name).revision() == ServedFeed.FROM_FILE) {
            throw new ConflictResponse("The feed " + name + " stands in the pipeline file. Remove it there.");
        }
        cluster.control().write(PREFIX + name, new Definition(pipeline, null));
        refresh();
    }

    /** Takes up what any server has stored by now. A feed of the file goes before a stored one of its name. */
    synchronized void refresh() {
        if (closed) {
            throw new PassingFault("The server is stopping.");
        }
        cluster.control().refresh();
        cluster.control().startingWith(PREFIX).forEach((key, entry) -> {
            String name = key.substring(PREFIX.length());
            ServedFeed old = served.get(name);
            boolean known = Objects.equals(revisions.put(name, entry.number()), entry.number());
            if (!known && (old == null || old.revision() != ServedFeed.FROM_FILE)) {
                replace(name, old, entry);
            }
        });
    }

    @Override
    public synchronized void close() {
        closed = true;
        served.values().forEach(feed -> feed.report().close());
    }

    private void replace(String name, @Nullable ServedFeed old, ControlTopic.Entry entry) {
        if (old != null) {
            served.remove(name);
            old.delete();
            old.report().retire();
        }
        unreadable.remove(name);
        try {
            Definition stored = Stored.read(entry.value(), Definition.class, "the feed " + name);
            if (stored.feed != null) {
                served.put(name, new ServedFeed(cluster, stored.pipeline, stored.feed, entry.number()));
            }
        } catch (HeadwaterException e) {
            unreadable.put(name, Faults.describe(e));
        }
    }
}
