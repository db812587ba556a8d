package io.headwater.lineage;

import io.headwater.lineage.fold.Cluster;
import io.headwater.lineage.fold.Follower;
import io.headwater.lineage.fold.Intake;
import io.headwater.lineage.fold.SharedFold;
import io.headwater.lineage.graph.Estate;
import io.headwater.lineage.graph.View;
import io.headwater.lineage.observe.Liveness;
import io.headwater.lineage.observe.Observer;
import io.headwater.lineage.rest.Routes;
import io.javalin.config.JavalinConfig;
import io.javalin.http.ServiceUnavailableResponse;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutionException;
import java.util.function.Function;
import org.apache.kafka.common.KafkaException;
import org.jspecify.annotations.Nullable;

/**
 * Folds the metadata topic into a graph in memory, and serves it. It needs only Kafka, and waits for it. Any number of
 * these may run on one cluster: they share the fold, and each holds the whole graph.
 */
public final class LineageService implements AutoCloseable {
    private static final Duration RETRY = Duration.ofSeconds(1);
    private static final Duration LIVENESS_CHECK = Duration.ofSeconds(2);
    private static final Duration FOLD_CHECK = Duration.ofSeconds(30);

    private final Map<String, ?> kafkaSettings;
    private final Path stateFolder;
    private final TopicSchemas schemas;
    private final Estate estate;
    private final Chore reading = new Chore("read lineage from Kafka", RETRY, this::run);

    private volatile @Nullable Intake intake;
    private volatile boolean ready;

    /**
     * @param kafkaSettings how to reach the cluster
     * @param stateFolder for Kafka Streams; nothing in it is needed again
     * @param aliases from an OpenLineage namespace or a JDBC URL to the one that it stands for
     */
    public LineageService(
            Map<String, ?> kafkaSettings, Path stateFolder, Map<String, String> aliases, TopicSchemas schemas) {
        this.kafkaSettings = new HashMap<>(kafkaSettings);
        this.stateFolder = stateFolder;
        this.schemas = schemas;
        this.estate = new Estate(aliases, Clock.systemUTC());
    }

    /** Returns at once. */
    public void start() {
        reading.start();
    }

    /** Whether the graph holds all that Kafka had at the start. Until then, questions get a 503. */
    public boolean isReady() {
        return ready;
    }

    /** Throws the 503 that says why it is not ready, if it is not. */
    public void requireReady() {
        if (!ready) {
            throw notReady();
        }
    }

    /** Asks the graph as it is now, or throws the 503 that says why it cannot. */
    public <T> T read(Function<View, T> question) {
        return readyEstate().read(question);
    }

    /** Adds the routes under {@code /api/v1}. They leave their errors to {@link io.headwater.lineage.rest.Problems}. */
    public void addRoutes(JavalinConfig config) {
        new Routes(this::readyEstate, this::store).addTo(config.routes);
    }

    @Override
    public void close() {
        reading.close();
    }

    /** Ends only by an error or an interrupt. The estate outlives an error, since reading it all again changes nothing. */
    private Duration run() throws ExecutionException, InterruptedException, IOException {
        try (Cluster cluster = Cluster.open(kafkaSettings);
                Intake opened = new Intake(cluster, estate);
                Follower follower = new Follower(cluster, estate);
                SharedFold fold = new SharedFold(cluster, stateFolder);
                Chore folding = new Chore("fold lineage", FOLD_CHECK, () -> keepFolding(fold));
                Chore liveness = new Chore("note which instances are live", RETRY, () -> checkLiveness(opened));
                Chore observing = new Chore(
                        "observe the cluster",
                        LIVENESS_CHECK,
                        new Observer(cluster, estate, opened, schemas::newest)::look)) {
            intake = opened;
            try {
                follower.catchUp();
                ready = true;
                List.of(observing, liveness, folding).forEach(Chore::start);
                while (true) {
                    follower.readMore();
                }
            } finally {
                ready = false;
                intake = null;
                // The interrupt has done its work, and would cut the closing short.
                Thread.interrupted();
            }
        }
    }

    private Duration keepFolding(SharedFold fold) {
        fold.keepRunning();
        estate.expireStatuses();
        return FOLD_CHECK;
    }

    private Duration checkLiveness(Intake opened) throws ExecutionException, InterruptedException {
        opened.store(estate.read(Liveness::changes).stream()
                .map(Intake::ofObservation)
                .toList());
        return LIVENESS_CHECK;
    }

    private Estate readyEstate() {
        requireReady();
        return estate;
    }

    private void store(List<Intake.Entry> entries) throws InterruptedException {
        Intake current = intake;
        if (current == null) {
            throw notReady();
        }
        try {
            current.store(entries);
        } catch (ExecutionException | KafkaException e) {
            throw new ServiceUnavailableResponse(
                    "Kafka did not take it: " + Chore.reason(e) + " Send it again; a duplicate does no harm.");
        }
    }

    private ServiceUnavailableResponse notReady() {
        String failure = reading.lastFailure();
        return new ServiceUnavailableResponse(
                failure == null ? "The server is still reading lineage from Kafka. Try again in a moment." : failure);
    }
}
