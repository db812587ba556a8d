package io.headwater.app.run;

import io.headwater.app.pipeline.Pipeline;
import io.headwater.runtime.Cluster;
import io.headwater.runtime.Faults;
import io.headwater.schematypes.HeadwaterException;
import io.headwater.wire.HttpRegistry;
import io.headwater.wire.TopicRegistry;
import io.headwater.wire.Topics;
import java.security.UnrecoverableKeyException;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.DescribeClusterOptions;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.errors.TimeoutException;

/** Connects to a pipeline's Kafka cluster. */
public final class Clusters {
    private static final int PATIENCE_SECONDS = 10;

    private Clusters() {}

    /** Returns once a broker has answered to these client settings. */
    public static Cluster connect(Pipeline pipeline, Map<String, String> kafka) {
        String refusal = "Cannot reach Kafka at " + kafka.get("bootstrap.servers") + ": ";
        Map<String, String> registry = pipeline.registry();
        Cluster cluster = null;
        try {
            cluster = new Cluster(
                    kafka,
                    registry == null ? new TopicRegistry(Cluster.withDefaults(kafka)) : new HttpRegistry(registry));
            Topics.await(cluster.admin()
                    .describeCluster(new DescribeClusterOptions().timeoutMs(PATIENCE_SECONDS * 1000))
                    .clusterId());
            return cluster;
        } catch (KafkaException e) {
            if (cluster != null) {
                cluster.close();
            }
            if (Stream.iterate((Throwable) e, Objects::nonNull, Throwable::getCause)
                    .anyMatch(UnrecoverableKeyException.class::isInstance)) {
                throw new HeadwaterException(
                        refusal + "a key store does not open. Check ssl.keystore.password, ssl.key.password and"
                                + " ssl.truststore.password.",
                        e);
            }
            String cause = e instanceof TimeoutException
                    ? "no broker answered within " + PATIENCE_SECONDS + " s."
                    : Faults.describe(e).replaceFirst("^Kafka: ", "");
            throw new HeadwaterException(
                    refusal + cause
                            + " Check that it runs, and bootstrap.servers and the security settings under kafka.",
                    e);
        }
    }
}
