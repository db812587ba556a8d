package io.headwater.feeds;

import io.headwater.schematypes.HeadwaterException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.IntStream;
import org.apache.kafka.clients.admin.TopicDescription;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.Uuid;
import org.jspecify.annotations.Nullable;

/**
 * Makes one sequence of all partitions that a client reads, the oldest record first. A mark stands in every partition of
 * its topic: it waits until all have reached it, and is then passed in all at once. For one thread.
 */
final class Lanes implements AutoCloseable {
    /** A position grows with them, and has to fit into an address. */
    private static final int MAX_PARTITIONS = 500;

    private final Logs logs;
    private final Start start;
    private final Runnable wake;
    private final List<Lane> lanes = new ArrayList<>();
    private final Map<String, List<Lane>> byTopic = new TreeMap<>();
    private Position.Writer position;
    private @Nullable Lane running;

    Lanes(Logs logs, Start start, Runnable wake) {
        this.logs = logs;
        this.start = start;
        this.wake = wake;
        this.position = new Position.Writer(start.position().since(), lanes);
    }

    static void requireFew(Map<String, TopicDescription> topics) {
        int partitions = topics.values().stream()
                .mapToInt(topic -> topic.partitions().size())
                .sum();
        if (partitions > MAX_PARTITIONS) {
            throw new HeadwaterException("Cannot serve a feed of " + partitions + " partitions: the limit is "
                    + MAX_PARTITIONS + ". Split the feed, or put the tables into one topic with ordering: commit.");
        }
    }

    /** Takes up the topics that the start knows. */
    void begin() {
        follow(start.topics());
    }

    /** Takes up the partitions that are new, and fails if a topic has gone. */
    void follow(Map<String, TopicDescription> topics) {
        requireFew(topics);
        byTopic.forEach((name, known) -> {
            TopicDescription topic = topics.get(name);
            if (topic == null || !topic.topicId().equals(known.get(0).log.topicId)) {
                throw Gone.replaced(name);
            }
        });
        Map<TopicPartition, Uuid> added = new LinkedHashMap<>();
        topics.forEach((name, topic) -> IntStream.range(
                        byTopic.getOrDefault(name, List.of()).size(),
                        topic.partitions().size())
                .forEach(partition -> added.put(new TopicPartition(name, partition), topic.topicId())));
        if (added.isEmpty()) {
            return;
        }
        for (PartitionLog log : logs.acquire(added, wake)) {
            List<Lane> siblings = byTopic.computeIfAbsent(log.partition.topic(), name -> new ArrayList<>());
            Position.Place place = start.place(log.partition, log.topicId);
            siblings.add(new Lane(logs, log, siblings, place, start.position().since()));
        }
        lanes.clear();
        byTopic.values().forEach(lanes::addAll);
        position = new Position.Writer(start.position().since(), lanes);
    }

    /** The lane whose record comes next; null if there is none yet. */
    @Nullable
    Lane next() {
        if (running != null && running.withinPage() && running.upcoming() != null && !running.atMark()) {
            return running;
        }
        Lane first = null;
        Stamp oldest = null;
        for (Lane lane : lanes) {
            Stamp stamp = lane.upcoming();
            if (stamp != null
                    && (oldest == null || stamp.compareTo(oldest) < 0)
                    && (!lane.atMark() || allHaveReached(lane, stamp))) {
                first = lane;
                oldest = stamp;
            }
        }
        // If the cache has no room for a page of every lane, taking turns by records would load a page for each record.
        running = first != null && !first.withinPage() ? first : null;
        return first;
    }

    /** Moves past the lane's record, and if that is a mark, past its copies. */
    void pass(Lane lane, Entry entry) {
        if (!lane.atMark()) {
            lane.pass(entry);
            return;
        }
        for (Lane sibling : lane.siblings) {
            if (sibling.atMark() && samePosition(sibling.upcoming(), entry.stamp())) {
                sibling.pass(sibling.equals(lane) ? entry : sibling.entry());
            }
        }
    }

    /** The {@code pos} after all that has been passed. */
    byte[] position() {
        return position.text();
    }

    @Override
    public void close() {
        logs.release(lanes.stream().map(lane -> lane.log).toList(), wake);
    }

    /** A client may have begun after the mark in some partitions, since each expires and is written by itself. */
    private static boolean allHaveReached(Lane lane, Stamp mark) {
        for (Lane sibling : lane.siblings) {
            Stamp upcoming = sibling.upcoming();
            boolean reached;
            if (upcoming == null) {
                Stamp last = sibling.history.last();
                reached = last == null ? !sibling.history.isWhole() && lane.inBacklog() : last.reaches(mark);
            } else if (sibling.atMark()) {
                reached = upcoming.position().compareTo(mark.position()) >= 0;
            } else {
                reached = upcoming.reaches(mark) && !samePosition(upcoming, mark);
            }
            if (!reached) {
                return false;
            }
        }
        return true;
    }

    private static boolean samePosition(@Nullable Stamp one, Stamp other) {
        return one != null && one.position().equals(other.position());
    }
}
