package io.headwater.app.run;

import io.headwater.app.pipeline.Pipeline;
import io.headwater.broker.DiskFullException;
import io.headwater.broker.EmbeddedBroker;
import io.headwater.runtime.Faults;
import io.headwater.schematypes.HeadwaterException;
import java.io.IOException;
import java.net.BindException;
import java.nio.file.Files;
import java.util.Map;
import java.util.Optional;
import org.apache.kafka.common.KafkaException;
import org.jspecify.annotations.Nullable;

/** The way to a pipeline's Kafka, with the embedded broker if that had to be started for it. */
public record KafkaAccess(
        Map<String, String> settings, @Nullable EmbeddedBroker broker) implements AutoCloseable {
    /** For running the pipeline: an embedded broker is this process's own. */
    public static KafkaAccess start(Pipeline.Kafka kafka) {
        return kafka instanceof Pipeline.Embedded embedded
                ? start(embedded, embedded.port())
                : new KafkaAccess(((Pipeline.External) kafka).settings(), null);
    }

    /** For a short command: an embedded broker is the one that runs already, or is started for the moment. */
    public static KafkaAccess visit(Pipeline.Kafka kafka) {
        if (!(kafka instanceof Pipeline.Embedded embedded)) {
            return start(kafka);
        }
        if (!Files.isDirectory(embedded.directory())) {
            throw new HeadwaterException(
                    "Cannot find the embedded Kafka's data in " + embedded.directory() + ". Run the pipeline first.");
        }
        Optional<String> running = EmbeddedBroker.runningOn(embedded.directory());
        return running.map(address -> new KafkaAccess(Map.of("bootstrap.servers", address), null))
                .orElseGet(() -> start(embedded, 0));
    }

    @Override
    public void close() {
        if (broker != null) {
            broker.close();
        }
    }

    private static KafkaAccess start(Pipeline.Embedded settings, int port) {
        String refusal = "Cannot start the embedded Kafka";
        EmbeddedBroker.runningOn(settings.directory()).ifPresent(address -> {
            throw new HeadwaterException(refusal + ": another process runs it on " + settings.directory()
                    + ". Stop that, or join it with kafka: {bootstrap.servers: " + address
                    + "} and schema-registry: built-in.");
        });
        try {
            EmbeddedBroker broker = EmbeddedBroker.start(settings.directory(), port, Map.of());
            return new KafkaAccess(Map.of("bootstrap.servers", broker.bootstrapServers()), broker);
        } catch (BindException e) {
            throw new HeadwaterException(
                    refusal + ": port " + port
                            + " is taken. Set embedded-kafka: {port: ...}, or use the broker that runs"
                            + " there with kafka: {bootstrap.servers: ...}.",
                    e);
        } catch (DiskFullException e) {
            throw new HeadwaterException(refusal + ": " + e.getMessage(), e);
        } catch (IOException | KafkaException e) {
            throw new HeadwaterException(
                    refusal + " in " + settings.directory() + ": " + Faults.describe(e)
                            + " Set embedded-kafka: {data-dir: ...} to a folder that only it writes to.",
                    e);
        }
    }
}
