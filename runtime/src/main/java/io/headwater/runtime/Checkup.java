package io.headwater.runtime;

import io.headwater.schematypes.TableSchema;
import io.headwater.wire.SharedTopics;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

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

    /** Has a problem with each of these names or patterns that fits none of the {@link #topics}. */
    default void requireTopics(List<Glob> wanted) {
        Set<String> known =
                topics().keySet().stream().map(SharedTopics::topicOf).collect(Collectors.toSet());
        for (Glob glob : wanted) {
            if (glob.select(known).isEmpty()) {
                problem("No topic is called " + glob + ", and no service that passed its check would write one."
                        + Spelling.didYouMean(glob.toString(), known));
            }
        }
    }
}
