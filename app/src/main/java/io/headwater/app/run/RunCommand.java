package io.headwater.app.run;

import io.headwater.app.pipeline.BadFileException;
import io.headwater.app.pipeline.Pipeline;
import io.headwater.app.pipeline.PipelineFile;
import io.headwater.runtime.Service;
import io.headwater.runtime.Spelling;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import org.slf4j.LoggerFactory;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code headwater run}. */
@Command(name = "run", description = "Run what a pipeline file describes.")
public final class RunCommand implements Callable<Integer> {
    private static final Duration PATIENCE = Duration.ofMinutes(1);

    @Parameters(paramLabel = "FILE", description = "The pipeline file.")
    private Path file = Path.of("");

    @Option(names = "--only", split = ",", paramLabel = "NAME", description = "Run only these services, or the server.")
    private List<String> only = new ArrayList<>();

    @Option(
            names = "--until-caught-up",
            description = "Exit once all that is there now has passed through; with 1 if a service stops on an error.")
    private boolean untilCaughtUp;

    @Override
    public Integer call() {
        Pipeline pipeline = PipelineFile.read(file);
        List<String> wanted = wanted(pipeline);
        try (Runner runner = new Runner()) {
            Runtime.getRuntime().addShutdownHook(new Thread(runner::close));
            runner.start(pipeline, wanted::contains, untilCaughtUp ? PATIENCE : null);
            runner.url().ifPresent(url -> System.out.println("Headwater's UI is at " + url));
            if (!untilCaughtUp) {
                return runner.awaitFailure() ? ExitCode.SOFTWARE : ExitCode.OK;
            } else if (runner.catchUp().isEmpty()) {
                LoggerFactory.getLogger(RunCommand.class).info("Caught up.");
                return ExitCode.OK;
            }
            return ExitCode.SOFTWARE;
        }
    }

    private List<String> wanted(Pipeline pipeline) {
        List<String> names =
                new ArrayList<>(pipeline.services().stream().map(Service::name).toList());
        if (pipeline.server() != null) {
            names.add("server");
        }
        if (only.isEmpty()) {
            return names;
        }
        return only.stream()
                .map(typed -> names.stream()
                        .filter(typed.strip()::equalsIgnoreCase)
                        .findFirst()
                        .orElseThrow(() -> new BadFileException(file + ": --only names " + typed
                                + ", which is not in it." + Spelling.didYouMean(typed, names))))
                .toList();
    }
}
