package io.headwater.lineage.event;

import io.headwater.metadata.Certainty;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What an event says, apart from who said it when. A job that runs every hour makes the same statement every hour, and
 * it is stored once. The names of the components, here and in the records within, are a stored format.
 */
public record Statement(
        Says says,
        @Nullable Job job,
        List<Mention> mentions,
        List<Derivation> derivations,
        @Nullable Flow flow,
        @Nullable Holding holding) {

    public enum Says {
        /** Adds to what its run has said. */
        RUN,
        /** A job's whole declaration, outside any run. */
        JOB,
        /** A consumer group that was found in the cluster. */
        GROUP,
        /** About datasets alone. */
        DATASETS,
        /** An instance holds a flow. */
        FLOW,
        /** An instance lists its flows. */
        LIST,
        /** Only that an instance is there, or has gone. */
        PRESENCE,
        RETIRE,
        /** A record that is no event. */
        MALFORMED;

        /** Whether the speaker is an instance that also sends heartbeats. */
        public boolean byInstance() {
            return this == FLOW || this == LIST || this == PRESENCE;
        }
    }

    /**
     * The speaker's job.
     *
     * @param topology a Streams app's topology, as Kafka describes it
     */
    public record Job(
            String namespace,
            String name,
            @Nullable String engine,
            @Nullable String role,
            About about,
            @Nullable String sql,
            @Nullable String topology) {

        public static Job named(String namespace, String name) {
            return new Job(namespace, name, null, null, About.UNSAID, null, null);
        }
    }

    public record Flow(String id, Certainty certainty, Map<String, String> properties) {}

    /**
     * The flows that an instance holds and, once it knows them, all that the service has.
     *
     * @param observed it lists what it has happened to use, which may differ from what its peers have
     */
    public record Holding(List<String> held, @Nullable List<String> all, boolean observed) {}

    public static Statement of(Says says, @Nullable Job job, List<Mention> mentions) {
        return new Statement(says, job, mentions, List.of(), null, null);
    }
}
