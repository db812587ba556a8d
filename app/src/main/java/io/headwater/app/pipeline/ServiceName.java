package io.headwater.app.pipeline;

import io.headwater.runtime.Service;
import io.headwater.runtime.Spelling;
import java.nio.file.Path;
import java.util.List;

/** The name of one of a file's services, as typed on a command line. */
public record ServiceName(Path file, String typed) {
    public Service in(Pipeline pipeline) {
        return in(pipeline, Service.class, "producer, rule service or loader");
    }

    /** Among the services of one kind, which a refusal calls {@code what}. */
    public <T extends Service> T in(Pipeline pipeline, Class<T> kind, String what) {
        List<T> services = pipeline.services().stream()
                .filter(kind::isInstance)
                .map(kind::cast)
                .toList();
        return services.stream()
                .filter(service -> service.name().equalsIgnoreCase(typed.strip()))
                .findFirst()
                .orElseThrow(() -> new BadFileException(file + ": there is no " + what + " " + typed + "."
                        + Spelling.didYouMean(
                                typed, services.stream().map(Service::name).toList())));
    }
}
