package io.headwater.operations.trace;

import io.headwater.operations.trace.Trace.Node;
import io.headwater.schematypes.Change;
import io.headwater.wire.SharedTopics;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A topic on a row's way, or one table's part of a shared topic, with the services before and after it. */
final class Lane {
    final Node node;
    final Sight sight;
    final List<Writer> writers = new ArrayList<>();
    final List<Rules> rules = new ArrayList<>();
    final List<Load> loads = new ArrayList<>();

    /** Whether lineage knows exactly one service that writes it, on the way or off it. */
    final boolean hasOneWriter;

    /**
     * A producer or rule service that writes the topic.
     *
     * @param conditions a producer's, which decide the rows that it reads
     */
    record Writer(Actor actor, Node from, List<String> conditions) {
        boolean isProducer() {
            return Way.PRODUCER.equals(actor.node().role());
        }
    }

    /**
     * A rule service that reads the topic.
     *
     * @param outputs where rows that pass may go, on the way or off it
     * @param filters the titles of its filter steps
     * @param route the title of its route step
     */
    record Rules(
            Actor actor,
            List<Output> outputs,
            @Nullable Node quarantine,
            List<String> filters,
            @Nullable String route) {}

    /**
     * A rule service's destination.
     *
     * @param expressions by column
     */
    record Output(Node node, boolean hasOneWriter, Map<String, String> expressions) {}

    /** A loader that reads the topic. */
    record Load(Actor actor, Node table) {}

    Lane(Node node, Sight sight, boolean hasOneWriter) {
        this.node = node;
        this.sight = sight;
        this.hasOneWriter = hasOneWriter;
    }

    static String topicOf(Node node) {
        return SharedTopics.topicOf(node.name());
    }

    /** Whether a record of the node's topic belongs to it. In a shared topic, rows of other tables have the same keys. */
    static boolean holds(Node node, @Nullable Change change) {
        String topic = topicOf(node);
        return topic.equals(node.name())
                || (change != null
                        && SharedTopics.part(topic, change.schema().name()).equals(node.name()));
    }

    /** The one service that writes it, if that is on the way. */
    @Nullable
    Writer soleWriter() {
        return hasOneWriter && writers.size() == 1 ? writers.get(0) : null;
    }
}
