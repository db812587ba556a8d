package io.headwater.fuzz;

import io.headwater.databases.postgres.CopyTarget;
import io.headwater.producers.postgres.PgoutputTarget;
import io.headwater.producers.postgres.PositionsTarget;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Supplier;

/** All targets by name, and Jazzer's way into them. */
public final class Targets {
    static final Map<String, Supplier<Target>> ALL = new TreeMap<>(Map.of(
            "pgoutput", PgoutputTarget::new,
            "copy", CopyTarget::new,
            "positions", PositionsTarget::new,
            "topology", TopologyTarget::new,
            "names", NamesTarget::new,
            "keys", KeysTarget::new,
            "avro", AvroTarget::new,
            "expressions", ExpressionsTarget::new,
            "pipeline-file", PipelineFileTarget::new));

    private static Target chosen;

    private Targets() {}

    /** Takes a folder and any names. Writes each target's seeds into NAME/corpus there, and prints its name. */
    public static void main(String[] arguments) throws Exception {
        List<String> named = List.of(arguments).subList(1, arguments.length);
        if (!ALL.keySet().containsAll(named)) {
            System.err.println("The targets are " + String.join(", ", ALL.keySet()) + ".");
            System.exit(2);
        }
        for (String name : named.isEmpty() ? ALL.keySet() : named) {
            Path corpus = Files.createDirectories(Path.of(arguments[0], name, "corpus"));
            List<byte[]> seeds = ALL.get(name).get().seeds();
            for (int i = 0; i < seeds.size(); i++) {
                Files.write(corpus.resolve("seed-" + i), seeds.get(i));
            }
            System.out.println(name);
        }
    }

    public static void fuzzerInitialize(String[] arguments) {
        chosen = ALL.get(arguments[0]).get();
    }

    public static void fuzzerTestOneInput(byte[] input) throws Exception {
        chosen.take(input);
    }
}
