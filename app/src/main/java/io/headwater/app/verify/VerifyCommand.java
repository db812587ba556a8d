package io.headwater.app.verify;

import static io.headwater.operations.Units.rows;

import io.headwater.app.pipeline.BadFileException;
import io.headwater.app.pipeline.Pipeline;
import io.headwater.app.pipeline.PipelineFile;
import io.headwater.app.run.Clusters;
import io.headwater.app.run.KafkaAccess;
import io.headwater.app.run.Runner;
import io.headwater.operations.verify.Copies;
import io.headwater.operations.verify.Copy;
import io.headwater.operations.verify.Outcome;
import io.headwater.operations.verify.Verifier;
import io.headwater.runtime.Cluster;
import io.headwater.runtime.Glob;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/** {@code headwater verify}. */
@Command(name = "verify", description = "Compare sources, with the rules applied, against targets.")
public final class VerifyCommand implements Callable<Integer> {
    @Parameters(paramLabel = "FILE", description = "The pipeline file.")
    private Path file = Path.of("");

    @Option(
            names = "--table",
            paramLabel = "TABLE",
            description = "Only this source table, or those that fit this pattern.")
    private String table = "*";

    @Option(names = "--repair", description = "Have the rows that differ sent again.")
    private boolean repair;

    @Option(
            names = "--wait",
            paramLabel = "SECONDS",
            description = "How long a running pipeline may take to catch up; 300 unless given.")
    private int wait = 300;

    @Spec
    private CommandSpec spec = CommandSpec.create();

    private @Nullable Cluster cluster;

    @Override
    public Integer call() throws SQLException, InterruptedException {
        Pipeline pipeline = PipelineFile.read(file);
        Copies copies = new Copies(pipeline.name(), pipeline.services());
        copies.problems().forEach(problem -> print("PROBLEM", problem));
        Glob wanted = new Glob(table);
        List<Copy> chosen = copies.all().stream()
                .filter(copy -> wanted.matches(copy.table().toString())
                        || wanted.matches(copy.table().table()))
                .toList();
        if (chosen.isEmpty() && copies.problems().isEmpty()) {
            throw new BadFileException(file + ": there is nothing to compare. None of its loaders mirrors a table"
                    + (table.equals("*") ? "" : " " + table) + " that one of its producers captures.");
        }
        int equal = 0;
        try (Runner opened = new Runner();
                Verifier verifier =
                        new Verifier(pipeline.name(), () -> cluster(pipeline, opened), Duration.ofSeconds(wait))) {
            for (Copy copy : chosen) {
                equal += verify(verifier, copy) ? 1 : 0;
            }
        }
        out().println(equal + " of " + chosen.size() + (chosen.size() == 1 ? " table is" : " tables are") + " right.");
        return equal == chosen.size() && copies.problems().isEmpty() ? ExitCode.OK : ExitCode.SOFTWARE;
    }

    private boolean verify(Verifier verifier, Copy copy) throws InterruptedException {
        Outcome outcome = report(copy, verifier.compare(copy));
        if (repair && outcome instanceof Outcome.Different found) {
            boolean now = verifier.repair(copy, found);
            print(
                    "repair",
                    copy.producer() + " sends " + (found.keys().isPresent() ? rows(found.count()) : "all") + " of "
                            + copy.table() + " again" + (now ? "." : " when the pipeline next runs."));
            outcome = now ? report(copy, verifier.compare(copy)) : outcome;
        }
        return outcome instanceof Outcome.Equal;
    }

    private Outcome report(Copy copy, Outcome outcome) {
        if (outcome instanceof Outcome.Equal equal) {
            String but = equal.unrepeatable().isEmpty()
                    ? ""
                    : " Not compared, since rules cannot compute them again: " + String.join(", ", equal.unrepeatable())
                            + ".";
            print(
                    "equal",
                    copy + ": " + rows(equal.rows())
                            + (equal.moving() == 0
                                    ? "."
                                    : ", of which " + equal.moving() + " kept changing on both sides.")
                            + but);
        } else if (outcome instanceof Outcome.Different found) {
            print(
                    "DIFFERS",
                    copy + ": in " + (found.complete() ? "" : "at least ") + rows(found.count()) + ". The target has "
                            + rows(found.targetRows()) + ", and should have " + rows(found.sourceRows()) + ".");
            found.examples().forEach(row -> print("", row.key() + " " + row.how()));
            if (found.count() > found.examples().size()) {
                print("", "...");
            }
            if (!found.caveat().isEmpty()) {
                print("", found.caveat() + ", so these may be changes that still wait.");
            }
        } else if (outcome instanceof Outcome.NotCompared skipped) {
            print("UNKNOWN", copy + ": " + skipped.reason());
        }
        return outcome;
    }

    private Cluster cluster(Pipeline pipeline, Runner opened) {
        if (cluster == null) {
            KafkaAccess kafka = opened.keep(KafkaAccess.visit(pipeline.kafka()));
            cluster = opened.keep(Clusters.connect(pipeline, kafka.settings()));
        }
        return cluster;
    }

    private void print(String label, String text) {
        out().println(label + " ".repeat(9 - label.length()) + text);
    }

    private PrintWriter out() {
        return spec.commandLine().getOut();
    }
}
