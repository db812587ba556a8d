package io.headwater.app.loaders;

import io.headwater.app.pipeline.Pipeline;
import io.headwater.app.run.Clusters;
import io.headwater.app.run.KafkaAccess;
import io.headwater.loaders.Loader;
import io.headwater.loaders.Replay;
import io.headwater.runtime.Cluster;
import io.headwater.runtime.Supervisor;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.ExitCode;

/** {@code headwater replay} for a loader. */
public final class LoaderReplay {
    private static final Duration PATIENCE = Duration.ofSeconds(30);

    private LoaderReplay() {}

    /** Prints what became of the quarantined rows of a table, or of all. Returns 0 if none is left. */
    public static int run(Pipeline pipeline, Loader loader, @Nullable String table) {
        List<Replay.Result> results = new CopyOnWriteArrayList<>();
        try (KafkaAccess kafka = KafkaAccess.visit(pipeline.kafka());
                Cluster cluster = Clusters.connect(pipeline, kafka.settings());
                Supervisor replay =
                        new Supervisor(cluster, pipeline.name(), loader.replay(table, results::add), PATIENCE)) {
            // A failure has been logged by then.
            boolean done = CompletableFuture.anyOf(replay.catchUp(), replay.ended())
                    .handle((unused, failure) -> failure == null)
                    .join();
            results.forEach(LoaderReplay::print);
            if (done && results.isEmpty()) {
                System.out.println(loader.name() + " has no rows in quarantine.");
            }
            return done && results.stream().allMatch(result -> result.refused() == 0) ? ExitCode.OK : ExitCode.SOFTWARE;
        }
    }

    private static void print(Replay.Result result) {
        System.out.println(result.table() + ": " + result.replayed() + " replayed"
                + (result.refused() == 0 ? "." : ", " + result.refused() + " still in quarantine. " + result.reason()));
    }
}
