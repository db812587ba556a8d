package io.headwater.wire;

import io.headwater.schematypes.HeadwaterException;
import java.util.HashMap;
import java.util.Map;
import org.apache.kafka.clients.admin.AdminClientConfig;

/** Finds the schema registry that a Kafka client's settings name. */
public final class Registries {
    /** The value of {@code schema.registry.url} that stands for the built-in registry of the client's own cluster. */
    public static final String BUILT_IN = "built-in";

    private static final String PREFIX = "schema.registry.";

    private Registries() {}

    /**
     * Opens the registry at {@code schema.registry.url}, with the other settings named as for Confluent's serializers.
     */
    public static SchemaRegistry open(Map<String, ?> settings) {
        Object url = settings.get(PREFIX + "url");
        if (url == null) {
            throw new HeadwaterException(
                    "Cannot find a schema registry: set " + PREFIX + "url to its address, or to " + BUILT_IN + ".");
        }
        if (BUILT_IN.equals(url)) {
            Map<String, Object> kafka = new HashMap<>(settings);
            kafka.keySet().removeIf(name -> !AdminClientConfig.configNames().contains(name));
            kafka.remove(AdminClientConfig.CLIENT_ID_CONFIG);
            kafka.remove(AdminClientConfig.METRIC_REPORTER_CLASSES_CONFIG);
            return new TopicRegistry(kafka);
        }
        Map<String, String> own = new HashMap<>();
        settings.forEach((name, value) -> {
            // Without the prefix, ssl.* is meant for the brokers.
            if (name.startsWith(PREFIX)) {
                own.put(name.substring(PREFIX.length()), String.valueOf(value));
            } else if (name.startsWith("basic.auth.") || name.startsWith("bearer.auth.")) {
                own.putIfAbsent(name, String.valueOf(value));
            }
        });
        return new HttpRegistry(own);
    }
}
