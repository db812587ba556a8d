package io.headwater.operations.steer;

import io.headwater.lineage.LineageService;
import io.headwater.lineage.graph.View;
import io.headwater.runtime.Cluster;
import io.headwater.runtime.Faults;
import io.headwater.runtime.PassingFault;
import io.headwater.runtime.Service;
import io.headwater.schematypes.HeadwaterException;
import io.javalin.config.RoutesConfig;
import io.javalin.http.ConflictResponse;
import io.javalin.http.Context;
import io.javalin.http.HttpStatus;
import io.javalin.http.NotFoundResponse;
import io.javalin.http.ServiceUnavailableResponse;
import java.sql.SQLException;
import java.util.List;
import java.util.Set;
import org.apache.kafka.common.KafkaException;

/** {@code POST /api/v1/services/{id}/...}, for the services of any pipeline on the cluster. */
public final class SteeringRoutes {
    private static final Set<String> KINDS = Set.of("producer", "rules", "loader");

    private final Cluster cluster;
    private final LineageService lineage;
    private final String pipeline;
    private final List<Service> services;

    private interface Order {
        Outcome give(Steering steering) throws InterruptedException;
    }

    private interface Request {
        Outcome answer(Context request, Steered service) throws InterruptedException, SQLException;
    }

    /** Takes the name and the services of the server's own file. */
    public SteeringRoutes(Cluster cluster, LineageService lineage, String pipeline, List<Service> services) {
        this.cluster = cluster;
        this.lineage = lineage;
        this.pipeline = pipeline;
        this.services = services;
    }

    public void register(RoutesConfig routes) {
        steer(routes, "pause", Steering::pause);
        steer(routes, "resume", Steering::resume);
        steer(routes, "remove", Steering::remove);
        post(routes, "snapshot", (request, service) -> {
            String table = request.queryParam("table");
            Upstream upstream = lineage.read(view -> Upstream.of(view, node(view, request)));
            return Snapshots.request(
                    cluster, service, upstream, table == null || table.isBlank() ? null : table.strip());
        });
    }

    private void steer(RoutesConfig routes, String verb, Order order) {
        post(routes, verb, (request, service) -> {
            try (Steering steering = new Steering(cluster, service)) {
                return order.give(steering);
            }
        });
    }

    private void post(RoutesConfig routes, String verb, Request handler) {
        routes.post("/api/v1/services/{id}/" + verb, request -> {
            Steered service = lineage.read(view -> steered(view, request, verb));
            try {
                Outcome outcome = handler.answer(request, service);
                request.status(outcome.done() ? HttpStatus.OK : HttpStatus.ACCEPTED)
                        .json(outcome);
            } catch (HeadwaterException e) {
                throw new ConflictResponse(Faults.describe(e));
            } catch (SQLException | KafkaException | PassingFault e) {
                throw new ServiceUnavailableResponse(
                        "Cannot " + verb + " " + service.name() + " now: " + Faults.describe(e) + " Ask again.");
            }
        });
    }

    private Steered steered(View view, Context request, String verb) {
        var node = node(view, request);
        String kind = view.role(node);
        if (kind == null || !KINDS.contains(kind)) {
            throw new ConflictResponse("Cannot " + verb + " " + node.name()
                    + ": only Headwater's producers, rule services and loaders can be steered.");
        }
        return services.stream()
                .filter(own -> node.namespace().equals(pipeline) && own.name().equals(node.name()))
                .findFirst()
                .map(own -> Steered.of(pipeline, own))
                .orElseGet(() -> new Steered(node.namespace(), node.name(), kind, null));
    }

    private static io.headwater.lineage.graph.Service node(View view, Context request) {
        String id = request.pathParam("id");
        if (view.node(id) instanceof io.headwater.lineage.graph.Service service && view.exists(service)) {
            return service;
        }
        throw new NotFoundResponse("There is no service with the id " + id + ". /api/v1/services lists them.");
    }
}
