package io.headwater.app.trace;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.fasterxml.jackson.databind.module.SimpleModule;
import com.fasterxml.jackson.databind.ser.std.ToStringSerializer;
import io.headwater.lineage.LineageService;
import io.headwater.operations.trace.BadTraceException;
import io.headwater.operations.trace.Trace;
import io.headwater.operations.trace.Tracer;
import io.headwater.runtime.Cluster;
import io.headwater.runtime.Faults;
import io.headwater.runtime.PassingFault;
import io.headwater.runtime.Service;
import io.javalin.config.RoutesConfig;
import io.javalin.http.BadRequestResponse;
import io.javalin.http.Context;
import io.javalin.http.NotFoundResponse;
import io.javalin.http.ServiceUnavailableResponse;
import io.javalin.http.TooManyRequestsResponse;
import java.io.UncheckedIOException;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import org.apache.kafka.common.KafkaException;

/** The REST route of a trace. It shows row values and writes nothing. */
public final class TraceRoute {
    private static final int LONGEST_KEY = 4_000;
    private static final ObjectMapper JSON = JsonMapper.builder()
            .defaultPropertyInclusion(
                    JsonInclude.Value.construct(JsonInclude.Include.NON_NULL, JsonInclude.Include.ALWAYS))
            .addModule(new SimpleModule().addSerializer(Instant.class, ToStringSerializer.instance))
            .build();

    private final Tracer tracer;

    /** Each trace may read a whole topic, on every core. */
    private final Semaphore turns = new Semaphore(2);

    public TraceRoute(Cluster cluster, LineageService lineage, String pipeline, List<Service> services) {
        this.tracer = new Tracer(cluster, lineage, pipeline, services);
    }

    public void register(RoutesConfig routes) {
        routes.get(
                "/api/v1/nodes/{id}/trace",
                request -> request.header("Cache-Control", "no-store")
                        .contentType("application/json")
                        .result(JSON.writeValueAsBytes(trace(request))));
    }

    private Trace trace(Context request) throws InterruptedException {
        String key = Objects.requireNonNullElse(request.queryParam("key"), "");
        if (key.isEmpty() || key.length() > LONGEST_KEY) {
            throw new BadRequestResponse(
                    "The parameter key must be a row's key, such as 42, of at most " + LONGEST_KEY + " characters.");
        }
        String limit = Objects.requireNonNullElse(request.queryParam("limit"), "");
        if (!limit.matches("|[1-9]\\d?|100")) {
            throw new BadRequestResponse("The parameter limit must be a whole number from 1 to 100.");
        }
        if (!turns.tryAcquire(30, TimeUnit.SECONDS)) {
            throw new TooManyRequestsResponse("Other traces are still running. Try again.");
        }
        try {
            String id = request.pathParam("id");
            return tracer.trace(id, key, limit.isEmpty() ? 10 : Integer.parseInt(limit))
                    .orElseThrow(() -> new NotFoundResponse(
                            "There is no node with the id " + id + ". /api/v1/search finds ids by name."));
        } catch (BadTraceException e) {
            throw new BadRequestResponse(String.valueOf(e.getMessage()));
        } catch (PassingFault | KafkaException | UncheckedIOException e) {
            throw new ServiceUnavailableResponse(Faults.describe(e));
        } finally {
            turns.release();
        }
    }
}
