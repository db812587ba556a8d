package io.headwater.runtime;

import java.util.Map;
import java.util.OptionalLong;
import java.util.Set;
import org.apache.kafka.common.TopicPartition;

/** A producer, a rule service or a loader. It holds settings only; each attempt to run it starts from what is stored. */
public interface Service {
    /** Its name in the pipeline file. */
    String name();

    /** {@code producer}, {@code rules} or {@code loader}. */
    String kind();

    /** The topics that it reads, as far as they can be named beforehand. */
    default Set<String> inputs() {
        return Set.of();
    }

    /** The topics that it writes, as far as they can be named beforehand. */
    default Set<String> outputs() {
        return Set.of();
    }

    /**
     * Works on the calling thread until {@link ServiceContext#stopping()}. After a {@linkplain Faults#passing passing
     * fault} it is called again; any other exception ends the service.
     */
    void run(ServiceContext context) throws Exception;

    /** How many bytes of log its source keeps, if it reads one. Any thread may ask, whether or not it runs. */
    default OptionalLong retainedLog(String id) throws Exception {
        return OptionalLong.empty();
    }

    /** The offsets at which it would go on in its input topics. Any thread may ask while it is paused. */
    default Map<TopicPartition, Long> offsets(Cluster cluster, String id) throws Exception {
        return Map.of();
    }

    /**
     * Frees what it holds in its source, once it has stopped for good, in such a way that a later run misses nothing. It
     * may be called again, and by several processes at once.
     */
    default void release(Cluster cluster, String id) throws Exception {}

    /** Tests what the service needs, and says what it would do. Changes nothing. */
    void check(Checkup checkup) throws Exception;
}
