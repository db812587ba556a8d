package io.headwater.runtime;

import java.util.Set;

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

    /** Tests what the service needs, and says what it would do. Changes nothing. */
    void check(Checkup checkup) throws Exception;
}
