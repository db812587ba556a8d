package io.headwater.lineage.graph;

import io.headwater.lineage.event.About;
import io.headwater.lineage.event.DatasetName;
import io.headwater.lineage.event.Revision;
import io.headwater.lineage.event.Statement;
import io.headwater.lineage.event.Times;
import io.headwater.metadata.InstanceStatus;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.jgrapht.Graphs;
import org.jspecify.annotations.Nullable;

/** The estate as of one time. It is good only within the {@link Estate#read} that gave it. */
public final class View {
    static final long PRESENT = Long.MAX_VALUE;

    private final Estate estate;
    private final long time;
    private final long nowMillis;
    private final Map<Service, ServiceFacts> pastServices = new HashMap<>();
    private final Map<Dataset, DatasetFacts> pastDatasets = new HashMap<>();

    View(Estate estate, long time, long nowMillis) {
        this.estate = estate;
        this.time = time;
        this.nowMillis = nowMillis;
    }

    public View asOf(long micros) {
        return new View(estate, micros, nowMillis);
    }

    /** Only the present has live figures. */
    public boolean isPresent() {
        return time == PRESENT;
    }

    public long nowMillis() {
        return nowMillis;
    }

    /** The node with this id, whether or not it exists at this time. */
    public @Nullable Node node(String id) {
        Vertex vertex = estate.byId.get(id);
        return vertex == null ? null : vertex.node();
    }

    public @Nullable Service service(String namespace, String name) {
        return node(Service.idOf(namespace, name)) instanceof Service service ? service : null;
    }

    public @Nullable Dataset topic(String clusterId, String name) {
        return estate.identities.find(clusterId, name);
    }

    public Stream<Dataset> topics(String clusterId) {
        return estate.identities.inCluster(clusterId);
    }

    public boolean isOwnBroker(DatasetName broker) {
        return estate.identities.isOwnCluster(broker);
    }

    /** The namespaces that ever had a service, by name. */
    public Collection<String> pipelines() {
        return estate.pipelines.keySet();
    }

    /** Every service that there ever was. */
    public Stream<Service> allServices() {
        return estate.pipelines.values().stream().flatMap(List::stream);
    }

    public Stream<Service> services() {
        return allServices().filter(this::exists);
    }

    public Stream<Service> services(String pipeline) {
        return estate.pipelines.getOrDefault(pipeline, List.of()).stream().filter(this::exists);
    }

    /** Observed groups give way to services of any pipeline, so their roster is never kept. */
    public Roster roster(String pipeline) {
        return isPresent() && !pipeline.equals(Service.GROUPS)
                ? estate.rosters.computeIfAbsent(pipeline, unused -> Roster.of(this, pipeline))
                : Roster.of(this, pipeline);
    }

    /** With at least so many of the datasets whose schemas changed last, if there are as many. */
    public Census.Result census(int leastAltered) {
        Census census = isPresent() ? estate.census : new Census();
        if (!isPresent()) {
            estate.identities.spellings().forEach(census::changed);
        }
        return census.take(this, leastAltered);
    }

    public Collection<Service> servicesWithInstances() {
        return estate.withInstances;
    }

    /** Every dataset that there ever was. */
    public Stream<Dataset> allDatasets() {
        return estate.identities.spellings().stream()
                .filter(spelling -> spelling.node().first.equals(spelling))
                .map(Spelling::node);
    }

    public Stream<Dataset> datasets() {
        return allDatasets().filter(this::exists);
    }

    public boolean exists(Node node) {
        if (node instanceof Dataset dataset) {
            return facts(dataset).exists();
        }
        Service service = (Service) node;
        ServiceFacts facts = facts(service);
        if (facts.declared()) {
            return !isSuperseded(service);
        }
        // A standby, or an instance that failed at its start, has sent nothing but heartbeats.
        long retiredAt = Objects.requireNonNullElse(facts.retiredAt(), Long.MIN_VALUE);
        return isPresent()
                && statuses(service).stream()
                        .anyMatch(status -> Times.ofMillis(status.instance().startedAt()) > retiredAt);
    }

    /** Whether it is an observed consumer group that has turned out to belong to a registered service. */
    public boolean isSuperseded(Service service) {
        return service.namespace().equals(Service.GROUPS) && isRegisteredGroup(service.name());
    }

    public boolean isRegisteredGroup(String group) {
        return estate.registeredGroups.contains(group);
    }

    public DatasetFacts facts(Dataset dataset) {
        if (!isPresent()) {
            return pastDatasets.computeIfAbsent(dataset, unused -> DatasetReplay.asOf(dataset, time));
        }
        DatasetFacts facts = dataset.facts;
        if (facts == null) {
            facts = DatasetReplay.asOf(dataset, time);
            dataset.facts = facts;
        }
        return facts;
    }

    public ServiceFacts facts(Service service) {
        if (!isPresent()) {
            return pastServices.computeIfAbsent(
                    service, unused -> ServiceReplay.asOf(service, time, estate.identities::dataset));
        }
        ServiceFacts facts = service.facts;
        if (facts == null) {
            facts = ServiceReplay.asOf(service, time, estate.identities::dataset);
            service.facts = facts;
        }
        return facts;
    }

    public ServiceHistory history(Service service) {
        ServiceHistory history = service.history;
        if (history == null) {
            history = ServiceHistory.of(service, estate.identities::dataset);
            service.history = history;
        }
        return history;
    }

    /** Its routes may name retired datasets, which callers pass over. */
    public Wiring wiring(Service service) {
        return isSuperseded(service) ? Wiring.NONE : facts(service).wiring();
    }

    public String kind(Node node) {
        return node instanceof Dataset dataset ? facts(dataset).kind() : "service";
    }

    /** A service that has declared nothing still tells its role in its heartbeats. */
    public @Nullable String role(Service service) {
        String role = facts(service).job().role();
        return role != null
                ? role
                : statuses(service).stream()
                        .map(InstanceStatus::kind)
                        .findFirst()
                        .orElse(null);
    }

    public About about(Node node) {
        return node instanceof Dataset dataset
                ? facts(dataset).about()
                : facts((Service) node).job().about();
    }

    public Health health(Service service) {
        return isPresent()
                ? Health.of(facts(service), service.pulse, nowMillis)
                : Health.of(facts(service), null, Math.floorDiv(time, 1000));
    }

    /** Whether an instance has retired it. That is heard from the heartbeats at once, and from the fold only later. */
    public boolean isLeaving(Service service) {
        Pulse pulse = service.pulse;
        return pulse != null
                && facts(service).instances().stream()
                        .anyMatch(
                                instance -> pulse.left.contains(instance.first().run()));
    }

    public Collection<InstanceStatus> statuses(Service service) {
        return service.pulse == null ? List.of() : service.pulse.statuses.values();
    }

    public @Nullable InstanceStatus status(Service service, String instance) {
        return service.pulse == null ? null : service.pulse.statuses.get(instance);
    }

    public Collection<Figures> series(Service service) {
        return service.pulse == null ? List.of() : service.pulse.series;
    }

    public List<Service> readers(Dataset dataset) {
        List<Service> readers = new ArrayList<>();
        for (Service service : exists(dataset) ? everReading(dataset) : List.<Service>of()) {
            if (wiring(service).inputs().contains(dataset)) {
                readers.add(service);
            }
        }
        return readers;
    }

    public List<Service> writers(Dataset dataset) {
        List<Service> writers = new ArrayList<>();
        for (Service service : exists(dataset) ? everWriting(dataset) : List.<Service>of()) {
            if (wiring(service).outputs().contains(dataset)) {
                writers.add(service);
            }
        }
        return writers;
    }

    /** The services that ever read it, by name. */
    public List<Service> everReading(Dataset dataset) {
        List<Service> services = dataset.everRead;
        if (services == null) {
            services = neighbours(dataset, true);
            dataset.everRead = services;
        }
        return services;
    }

    /** The services that ever wrote it, by name. */
    public List<Service> everWriting(Dataset dataset) {
        List<Service> services = dataset.everWritten;
        if (services == null) {
            services = neighbours(dataset, false);
            dataset.everWritten = services;
        }
        return services;
    }

    public Terms terms(Terms.Sort sort) {
        return Objects.requireNonNull(estate.terms.get(sort));
    }

    public Malformed malformed() {
        return estate.malformed;
    }

    /** The time of the oldest revision. */
    public @Nullable Long earliest() {
        return estate.earliest == Long.MAX_VALUE ? null : estate.earliest;
    }

    /** A time that is after all that was said about the node, even by an emitter whose clock runs ahead. */
    public long timeAfter(Node node) {
        long last = node instanceof Dataset dataset
                ? facts(dataset).updatedAt()
                : ((Service) node)
                        .revisions.stream().mapToLong(Revision::time).max().orElse(0);
        return Math.max(last + 1, Times.ofMillis(nowMillis + 1));
    }

    /** Whether storing the revision would add nothing, as with the unchanged heartbeat of a running job. */
    public boolean learnsNothingFrom(Revision revision) {
        Statement.Job job = revision.statement().job();
        Service service = job == null ? null : service(job.namespace(), job.name());
        return service != null && service.learnsNothingFrom(revision);
    }

    private List<Service> neighbours(Dataset dataset, boolean downstream) {
        return dataset.spellings.stream()
                .flatMap(spelling -> (downstream
                                ? Graphs.successorListOf(estate.graph, spelling)
                                : Graphs.predecessorListOf(estate.graph, spelling))
                        .stream())
                .map(Service.class::cast)
                .distinct()
                .sorted(Node.BY_NAME)
                .toList();
    }
}
