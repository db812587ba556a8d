package io.headwater.operations.trace;

import io.headwater.loaders.Loader;
import io.headwater.loaders.Whereabouts;
import io.headwater.operations.trace.Trace.Outcome;
import io.headwater.operations.trace.Trace.Step;
import io.headwater.runtime.Faults;
import io.headwater.schematypes.HeadwaterException;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.Map;
import org.apache.kafka.clients.admin.TopicDescription;
import org.apache.kafka.common.utils.Utils;
import org.jspecify.annotations.Nullable;

/** Asks loaders' targets about the records of one trace, over one connection each. */
final class Targets implements AutoCloseable {
    private final Map<String, Whereabouts> open = new HashMap<>();
    private final Map<String, String> unreachable = new HashMap<>();

    /**
     * Says what a loader did with a record.
     *
     * @param loader null if the server's own file lacks it
     * @param newest whether no later change of the row is known
     */
    Step of(Lane lane, Lane.Load load, @Nullable Loader loader, TopicDescription topic, Found record, boolean newest) {
        Draft step = new Draft(load.actor(), lane.node, record.writtenAt()).to(load.table());
        if (loader == null) {
            return step.ends(
                    Outcome.UNKNOWN,
                    "This server cannot look into the target, since the loader is in another pipeline file. "
                            + load.actor().condition());
        }
        Whereabouts.Answer answer = ask(loader, lane, topic, record);
        if (answer == null) {
            return step.ends(Outcome.UNKNOWN, "Cannot ask its target: " + unreachable.get(loader.name()));
        }
        step.at(answer.time());
        return switch (answer.state()) {
            case WAITING ->
                step.ends(
                        Outcome.WAITING,
                        "It has not come to this record yet. " + load.actor().condition());
            case LOADED -> step.ends(Outcome.LOADED, null);
            case REPLACED -> overtaken(step, "The table now has another version of the row.", newest);
            case GONE -> overtaken(step, "The table now has no such row.", newest);
            case CONTESTED ->
                step.ends(Outcome.LOADED, "If the other side changed the row later, that change has won.");
            case SKIPPED -> step.ends(Outcome.SKIPPED, "Its mode, or on-truncate, passes over such changes.");
            case QUARANTINED ->
                step.ends(Outcome.QUARANTINED, answer.reason() + " The row is in _headwater_quarantine.");
            case UNKNOWN ->
                step.ends(Outcome.UNKNOWN, "It is past this record, which may be in _headwater_quarantine.");
        };
    }

    @Override
    public void close() {
        open.values().forEach(target -> Utils.closeQuietly(target, "a loader's target"));
    }

    private static Step overtaken(Draft step, String finding, boolean newest) {
        return newest
                ? step.ends(
                        Outcome.UNKNOWN,
                        "It is past this record. " + finding
                                + " Unless the source has just changed it again, headwater verify --repair mends that.")
                : step.ends(Outcome.LOADED, finding);
    }

    /** A target that fails once is not asked again. */
    private Whereabouts.@Nullable Answer ask(Loader loader, Lane lane, TopicDescription topic, Found record) {
        if (unreachable.containsKey(loader.name())) {
            return null;
        }
        try {
            Whereabouts target = open.get(loader.name());
            if (target == null) {
                target = new Whereabouts(loader);
                open.put(loader.name(), target);
            }
            return target.of(lane.node.name(), topic, record.partition().partition(), record.offset(), record.change());
        } catch (SQLException | HeadwaterException e) {
            unreachable.put(loader.name(), Faults.describe(e));
            return null;
        }
    }
}
