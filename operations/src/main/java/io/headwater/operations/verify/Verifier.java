package io.headwater.operations.verify;

import io.headwater.databases.Database;
import io.headwater.operations.Heartbeats;
import io.headwater.runtime.Cluster;
import io.headwater.runtime.Control;
import io.headwater.runtime.Faults;
import io.headwater.runtime.ServiceContext;
import io.headwater.schematypes.Column;
import io.headwater.schematypes.HeadwaterException;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Compares a pipeline's copies with their sources, and has them repaired. It reaches Kafka only once rows differ. */
public final class Verifier implements AutoCloseable {
    private final String pipeline;
    private final Supplier<Cluster> cluster;
    private final Duration patience;
    private @Nullable Heartbeats heartbeats;

    /**
     * Connects to nothing yet.
     *
     * @param cluster gives the same cluster each time
     * @param patience how long to wait for a running pipeline to catch up
     */
    public Verifier(String pipeline, Supplier<Cluster> cluster, Duration patience) {
        this.pipeline = pipeline;
        this.cluster = cluster;
        this.patience = patience;
    }

    public Outcome compare(Copy copy) throws InterruptedException {
        for (Stage stage : copy.path.stages()) {
            if (stage.isUndecidable()) {
                return new Outcome.NotCompared("Which rows pass " + stage.service()
                        + " depends on the clock, a change's origin or a lookup, and cannot be told again.");
            }
        }
        Database database = copy.loader.database();
        List<String> unrepeatable = copy.path.schema().columns().stream()
                .map(Column::name)
                .filter(copy.path.unrepeatable()::contains)
                .toList();
        try {
            try (Connection connection = database.connect()) {
                if (database.dialect().layout(connection, copy.target.name()).isEmpty()) {
                    return new Outcome.NotCompared("The target table is not there. Run the pipeline.");
                }
            }
            return Comparison.of(
                    new Pairing(copy.path, database, copy.target, copy.resendsKeys), unrepeatable, () -> catchUp(copy));
        } catch (SQLException | HeadwaterException e) {
            return new Outcome.NotCompared(Faults.describe(e));
        }
    }

    /**
     * Asks the producer to send the keys that differ again, or else their table. Either also removes rows that should not
     * be there.
     *
     * @return whether all the copy's services are running, so that this happens now
     */
    public boolean repair(Copy copy, Outcome.Different found) {
        Control control = new Control(cluster.get(), ServiceContext.id(pipeline, copy.producer()));
        String table = copy.table().toString();
        found.keys()
                .ifPresentOrElse(
                        keys -> control.requestKeys(table, copy.loader.name() + " " + copy.target.name(), keys),
                        () -> control.requestSnapshot(table));
        Heartbeats heard = heartbeats();
        return copy.services().stream()
                .noneMatch(service -> heard.working(service).isEmpty());
    }

    @Override
    public void close() {
        if (heartbeats != null) {
            heartbeats.close();
        }
    }

    private CatchUp catchUp(Copy copy) {
        return new CatchUp(heartbeats(), copy.services(), copy.table().toString(), patience);
    }

    /** As of now: those that have piled up unread would pass for new. */
    private Heartbeats heartbeats() {
        close();
        heartbeats = new Heartbeats(cluster.get(), pipeline);
        return heartbeats;
    }
}
