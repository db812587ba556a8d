package io.headwater.lineage;

import org.apache.avro.Schema;
import org.jspecify.annotations.Nullable;

/** Where the lineage service looks up the schemas of topics that no service has described. */
@FunctionalInterface
public interface TopicSchemas {
    TopicSchemas NONE = topic -> null;

    /** The newest schema of the topic's values, or null if it has none. It may block, and may throw. */
    @Nullable
    Schema newest(String topic);
}
