package io.headwater.app.run;

import io.headwater.app.pipeline.BadFileException;
import io.headwater.app.pipeline.Pipeline;
import io.headwater.app.pipeline.PipelineFile;
import io.headwater.producers.Producer;
import io.headwater.runtime.Cluster;
import io.headwater.runtime.Control;
import io.headwater.runtime.ServiceContext;
import io.headwater.runtime.Spelling;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code headwater snapshot}. */
@Command(name = "snapshot", description = "Have a producer send its tables again, now or when it next runs.")
public final class SnapshotCommand implements Callable<Integer> {
    @Parameters(index = "0", paramLabel = "FILE", description = "The pipeline file.")
    private Path file = Path.of("");

    @Parameters(index = "1", paramLabel = "PRODUCER", description = "The producer's name.")
    private String name = "";

    @Option(names = "--table", paramLabel = "TABLE", description = "Only this table, or those that fit this pattern.")
    private @Nullable String table;

    @Override
    public Integer call() throws SQLException {
        Pipeline pipeline = PipelineFile.read(file);
        Producer producer = producer(pipeline);
        if (table != null) {
            producer.requireCaptured(table);
        }
        try (KafkaAccess kafka = KafkaAccess.visit(pipeline.kafka());
                Cluster cluster = Clusters.connect(pipeline, kafka.settings());
                Control control = new Control(cluster, ServiceContext.id(pipeline.name(), producer.name()))) {
            control.requestSnapshot(table);
        }
        System.out.println(
                producer.name() + " will take a snapshot of " + (table == null ? "all its tables" : table) + ".");
        return ExitCode.OK;
    }

    private Producer producer(Pipeline pipeline) {
        List<Producer> producers = pipeline.services().stream()
                .filter(Producer.class::isInstance)
                .map(Producer.class::cast)
                .toList();
        return producers.stream()
                .filter(producer -> producer.name().equalsIgnoreCase(name))
                .findFirst()
                .orElseThrow(() -> new BadFileException(file + ": there is no producer " + name + "."
                        + Spelling.didYouMean(
                                name, producers.stream().map(Producer::name).toList())));
    }
}
