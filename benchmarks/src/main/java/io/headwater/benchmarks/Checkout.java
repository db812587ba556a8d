package io.headwater.benchmarks;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Objects;
import org.apache.kafka.common.utils.Utils;

/** What a benchmark takes from the source tree: its input files, Headwater's distribution and the peers' jars. */
public final class Checkout {
    private Checkout() {}

    /** A path below the root of the source tree. */
    public static Path file(String relative) {
        String root = Objects.requireNonNull(System.getProperty("headwater.root"), "Start this with benchmarks/run");
        return Path.of(root, relative);
    }

    /** The distribution's {@code bin/headwater}, built first if it is out of date. */
    public static Path headwater(Workspace workspace) throws IOException {
        workspace.run("build", new ProcessBuilder(file("scripts/build").toString()));
        return file("app/target/headwater/bin/headwater");
    }

    /** A folder with the jars that {@code benchmarks/peers/NAME/pom.xml} names, fetched once for each edit of it. */
    public static Path peerJars(Workspace workspace, String name) throws IOException {
        Path pom = file("benchmarks/peers/" + name + "/pom.xml");
        Path jars = file("benchmarks/target/peers/" + name);
        Path fetched = jars.resolveSibling(name + ".pom");
        if (!Files.exists(fetched) || Files.mismatch(pom, fetched) >= 0) {
            System.err.println("Fetching " + name + " from Maven Central");
            Files.deleteIfExists(fetched);
            Utils.delete(jars.toFile());
            workspace.run(
                    "fetch-" + name,
                    new ProcessBuilder(
                            "mvn",
                            "-B",
                            "-f",
                            pom.toString(),
                            "org.apache.maven.plugins:maven-dependency-plugin:3.11.0:copy-dependencies",
                            "-DincludeScope=runtime",
                            "-DoutputDirectory=" + jars));
            Files.copy(pom, fetched);
        }
        return jars;
    }
}
