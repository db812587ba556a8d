package io.headwater.operations.steer;

import io.headwater.runtime.Service;
import io.headwater.runtime.ServiceContext;
import org.jspecify.annotations.Nullable;

/**
 * The service that a user steers.
 *
 * @param definition null if this process has not read the file that describes it
 */
public record Steered(
        String pipeline, String name, String kind, @Nullable Service definition) {
    public static Steered of(String pipeline, Service service) {
        return new Steered(pipeline, service.name(), service.kind(), service);
    }

    String id() {
        return ServiceContext.id(pipeline, name);
    }

    boolean isProducer() {
        return kind.equals("producer");
    }
}
