package io.headwater.lineage.fold;

import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import org.apache.kafka.streams.CloseOptions;
import org.apache.kafka.streams.CloseOptions.GroupMembershipOperation;
import org.apache.kafka.streams.KafkaStreams;
import org.apache.kafka.streams.StreamsConfig;
import org.apache.kafka.streams.errors.StreamsUncaughtExceptionHandler.StreamThreadExceptionResponse;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** This server's share of the fold. */
public final class SharedFold implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(SharedFold.class);

    private final StreamsConfig config;
    private @Nullable KafkaStreams streams;
    private boolean closed;

    public SharedFold(Cluster cluster, Path stateFolder) {
        Map<String, Object> settings = cluster.settings();
        settings.put("application.id", cluster.foldGroup());
        settings.put("state.dir", stateFolder.toString());
        settings.put("commit.interval.ms", 1_000);
        settings.put("poll.ms", 250);
        settings.put("max.task.idle.ms", -1);
        settings.put("statestore.cache.max.bytes", 0);
        settings.put("consumer.isolation.level", "read_committed");
        // The others take over the share of a server that was killed after this long.
        settings.put("consumer.session.timeout.ms", 6_000);
        settings.put("consumer.heartbeat.interval.ms", 1_500);
        // A busy topic is taken in a few large fetches, not in one for each event.
        settings.put("consumer.fetch.min.bytes", 1 << 20);
        settings.put("consumer.fetch.max.wait.ms", 200);
        settings.put("producer.linger.ms", 20);
        settings.put("producer.batch.size", 256 << 10);
        settings.put("producer.compression.type", "lz4");
        settings.put("producer.max.request.size", Cluster.MAX_RECORD_BYTES);
        settings.put("producer.buffer.memory", 2L * Cluster.MAX_RECORD_BYTES);
        settings.put("producer.max.in.flight.requests.per.connection", 1);
        config = new StreamsConfig(settings);
    }

    /** Starts the fold, or starts it again if it has failed. */
    public synchronized void keepRunning() {
        if (closed || (streams != null && streams.state() != KafkaStreams.State.ERROR)) {
            return;
        }
        streams = new KafkaStreams(FoldTopology.build(), config);
        streams.setUncaughtExceptionHandler(error -> {
            LOG.warn("The lineage fold failed and will start again: {}", error.toString());
            return StreamThreadExceptionResponse.SHUTDOWN_CLIENT;
        });
        streams.start();
    }

    @Override
    public synchronized void close() {
        closed = true;
        if (streams != null) {
            streams.close(CloseOptions.timeout(Duration.ofSeconds(2))
                    .withGroupMembershipOperation(GroupMembershipOperation.LEAVE_GROUP));
        }
    }
}
