package io.headwater.runtime;

import io.headwater.schematypes.TableSchema;
import java.util.Map;

/** Takes what a service finds when it is checked. Services are checked in the order in which data passes them. */
public interface Checkup {
    /** The service's {@link ServiceContext#id()}. */
    String id();

    /** The schemas that topics have, or will have once the services checked so far run. A service adds its own. */
    Map<String, TableSchema> topics();

    void passed(String finding);

    /** Something that would stop the service, with its cure. */
    void problem(String causeAndCure);

    /** A statement that the service would run. */
    void wouldRun(String sql);
}
