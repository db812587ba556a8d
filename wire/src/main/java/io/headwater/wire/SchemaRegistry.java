package io.headwater.wire;

import java.util.Optional;
import java.util.Set;
import org.apache.avro.Schema;

/** Gives Avro schemas the ids that records carry. Implementations are safe for many threads. */
public interface SchemaRegistry extends AutoCloseable {
    /** The subject of a topic's values. */
    static String subject(String topic) {
        return topic + "-value";
    }

    /** The schema's id, after adding it to the subject if it is not there, whatever the subject held before. */
    int register(String subject, Schema schema);

    /** The schema with this id. */
    Optional<Schema> schema(int id);

    /** The subject's newest schema. */
    Optional<Schema> latest(String subject);

    /** The names of all subjects, if this registry lists them. */
    default Set<String> subjectNames() {
        return Set.of();
    }

    @Override
    void close();
}
