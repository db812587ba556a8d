package io.headwater.app.demo;

import io.headwater.app.pipeline.Pipeline;
import io.headwater.app.pipeline.PipelineFile;
import io.headwater.app.run.Runner;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.Callable;
import org.apache.kafka.common.utils.Utils;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Option;

/** {@code headwater demo}: runs examples/demo/demo.yaml in a folder of its own, and keeps its ERP database busy. */
@Command(name = "demo", description = "Run a living landscape on embedded Kafka and H2, with nothing to configure.")
public final class DemoCommand implements Callable<Integer> {
    @Option(names = "--port", paramLabel = "N", description = "The UI's port; 0 for any. Default: ${DEFAULT-VALUE}.")
    private int port = 8080;

    @Override
    public Integer call() throws IOException, SQLException {
        Path folder = Files.createTempDirectory("headwater-demo");
        Path file = folder.resolve("demo.yaml");
        try (InputStream packed = Objects.requireNonNull(DemoCommand.class.getResourceAsStream("demo.yaml"))) {
            Files.copy(packed, file);
        }
        try (Runner runner = new Runner()) {
            runner.keep(() -> Utils.delete(folder.toFile()));
            Runtime.getRuntime().addShutdownHook(new Thread(runner::close));
            Pipeline pipeline = PipelineFile.read(file, Map.of("DEMO_PORT", String.valueOf(port))::get);
            Shop shop = runner.keep(
                    new Shop(Objects.requireNonNull(pipeline.connections().get("erp"))));
            runner.start(pipeline, name -> true, null);
            shop.migrateSoon();
            System.out.println("Headwater's UI is at " + runner.url().orElseThrow());
            System.out.println(
                    "The table SALES gets a new column in " + Shop.SECONDS_TO_ALTER + " s. Ctrl-C ends the demo.");
            runner.awaitFailure();
            return ExitCode.SOFTWARE;
        }
    }
}
