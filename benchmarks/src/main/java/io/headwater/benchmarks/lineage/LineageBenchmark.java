package io.headwater.benchmarks.lineage;

import io.headwater.benchmarks.Api;
import io.headwater.benchmarks.Launcher;
import io.headwater.benchmarks.Machine;
import io.headwater.benchmarks.Workspace;
import io.headwater.testing.TestDatabase;
import io.headwater.testing.TestPostgres;
import java.io.IOException;
import java.time.Duration;
import java.util.EnumSet;
import java.util.Locale;
import java.util.Set;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;

@Command(
        name = "lineage",
        description = "Times ingest and queries beside Marquez, then Headwater alone on an estate 25 times as large.")
public final class LineageBenchmark implements Callable<Integer> {
    private static final int LARGE = 25;

    enum Part {
        HEADWATER,
        MARQUEZ,
        LARGE
    }

    @Option(
            names = "--only",
            split = ",",
            paramLabel = "PART",
            description = "Of headwater, marquez and large. Default: all.")
    Set<Part> parts = EnumSet.allOf(Part.class);

    @Option(names = "--width", description = "The estate has 4 jobs and 8 datasets for each. Default: 500.")
    int width = 500;

    @Option(names = "--seed", description = "Decides which topics are joined. Default: 1.")
    long seed = 1;

    @Option(names = "--seconds", description = "Spent on each kind of question. Default: 3.")
    int seconds = 3;

    @Option(names = "--fill", paramLabel = "URL", description = "Only sends the estate to a Headwater server of yours.")
    @Nullable
    String server;

    @Mixin
    final Launcher launcher = new Launcher();

    @Option(
            names = "--marquez-db",
            paramLabel = "URL",
            description =
                    "The JDBC URL of an empty database that trusts the user postgres. Default: one on a new server.")
    @Nullable
    String marquezDatabase;

    @Override
    public Integer call() throws Exception {
        if (width < 2) {
            throw new ParameterException(new CommandLine(this), "--width must be 2 or more");
        }
        Estate estate = Estate.generate("", width, seed);
        if (server != null) {
            LargeEstate.fill(new Api(server), estate);
            return 0;
        }
        try (Workspace workspace = new Workspace("lineage")) {
            if (parts.contains(Part.HEADWATER) || parts.contains(Part.MARQUEZ)) {
                compare(workspace, estate);
            }
            if (parts.contains(Part.LARGE)) {
                try (Headwater large = headwater(workspace, "large")) {
                    System.out.println(LargeEstate.run(large, LARGE * width, seed, Duration.ofSeconds(seconds)));
                }
            }
        }
        System.out.println("Machine: " + Machine.describe());
        return 0;
    }

    private void compare(Workspace workspace, Estate estate) throws Exception {
        OwnEvents own = OwnEvents.publish(seed);
        Comparison comparison = new Comparison(estate, Duration.ofSeconds(seconds));
        if (parts.contains(Part.HEADWATER)) {
            try (Headwater headwater = headwater(workspace, "estate")) {
                comparison.run(headwater);
                OwnEvents.requireEdges(headwater, estate);
                own.check(headwater);
            }
        }
        if (parts.contains(Part.MARQUEZ)) {
            TestDatabase database = marquezDatabase == null
                    ? workspace
                            .own(new TestPostgres("shared_buffers=1GB", "wal_level=replica"))
                            .database()
                    : new TestDatabase(marquezDatabase, "postgres");
            try (Marquez marquez = new Marquez(workspace, database)) {
                comparison.run(marquez);
                own.check(marquez);
            }
        }
        System.out.println(comparison.table());
        System.out.printf(
                Locale.ROOT,
                "%,d jobs and %,d datasets. Medians, with the mean number of nodes in a reply.%n"
                        + "From %d events of Headwater's own services, each catalog drew exactly the %d edges declared.%n%n",
                4 * width,
                8 * width,
                own.events().size(),
                own.estate().edges().size());
    }

    private Headwater headwater(Workspace workspace, String name) throws IOException {
        return new Headwater(workspace, launcher.prepare(workspace, "2g"), name);
    }
}
