package io.headwater.lineage.graph;

import io.headwater.lineage.event.About;
import io.headwater.lineage.event.Column;
import io.headwater.lineage.event.DatasetName;
import io.headwater.lineage.event.Mention;
import io.headwater.lineage.event.Mention.Role;
import io.headwater.lineage.event.Revision;
import io.headwater.lineage.event.Statement;
import io.headwater.lineage.event.Statement.Says;
import io.headwater.lineage.graph.Terms.Sort;
import io.headwater.metadata.InstanceStatus;
import io.headwater.metadata.Lag;
import java.time.Clock;
import java.time.Duration;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.locks.ReadWriteLock;
import java.util.concurrent.locks.ReentrantReadWriteLock;
import java.util.function.Function;
import org.jgrapht.Graph;
import org.jgrapht.Graphs;
import org.jgrapht.graph.DefaultEdge;
import org.jgrapht.graph.SimpleDirectedGraph;
import org.jspecify.annotations.Nullable;

/**
 * Everything that was ever declared, in memory. It only grows: the graph holds each edge that there ever was, and a
 * {@link View} works out from the revisions which of them hold at its time. So adding costs the same in any order and
 * at any size, and the past needs no storage of its own.
 */
public final class Estate {
    final Graph<Vertex, DefaultEdge> graph = new SimpleDirectedGraph<>(DefaultEdge.class);
    final Map<String, Vertex> byId = new HashMap<>();
    final SortedMap<String, List<Service>> pipelines = new TreeMap<>();
    /** Services that have, or had, instances with heartbeats. */
    final Set<Service> withInstances = new LinkedHashSet<>();
    /** Consumer groups that belong to a service that has registered. */
    final Set<String> registeredGroups = new HashSet<>();

    final Map<Sort, Terms> terms = new EnumMap<>(Sort.class);
    final Malformed malformed = new Malformed();
    final Census census = new Census();
    /** By pipeline. Readers fill it; the writer takes out what has changed. */
    final Map<String, Roster> rosters = new ConcurrentHashMap<>();

    final Identities identities;
    long earliest = Long.MAX_VALUE;

    private final Map<UUID, Statement> statements = new ConcurrentHashMap<>();
    private final Set<Revision> withoutJob = new TreeSet<>(Revision.ORDER);
    private final Pool pool = new Pool();
    private final ReadWriteLock lock = new ReentrantReadWriteLock();
    private final Clock clock;

    /** {@code aliases} maps a namespace to the one that it stands for. */
    public Estate(Map<String, String> aliases, Clock clock) {
        this.clock = clock;
        this.identities = new Identities(aliases, this::regrouped);
        for (Sort sort : Sort.values()) {
            terms.put(sort, new Terms(sort));
        }
    }

    /** Answers a query about the present. What it returns must not be a live part of the graph. */
    public <T> T read(Function<View, T> query) {
        lock.readLock().lock();
        try {
            return query.apply(new View(this, View.PRESENT, clock.millis()));
        } finally {
            lock.readLock().unlock();
        }
    }

    public @Nullable Statement statement(UUID hash) {
        return statements.get(hash);
    }

    public void add(Revision revision) {
        write(() -> insert(revision));
    }

    public void add(InstanceStatus status) {
        write(() -> {
            Service service = service(status.namespace(), status.name());
            hasInstances(service, status.kind());
            registeredGroups.addAll(status.groups());
            indexHost(service, status.instance().host());
            pulse(service).add(status);
        });
    }

    public void removeStatus(String namespace, String name, String instance) {
        write(() -> {
            if (byId.get(Service.idOf(namespace, name)) instanceof Service service) {
                pulse(service).statuses.remove(instance);
                pulse(service).left.add(instance);
            }
        });
    }

    /** Forgets heartbeats when their topic does, so that a server that has run for long agrees with a new one. */
    public void expireStatuses() {
        long oldest = clock.millis() - Duration.ofDays(1).toMillis();
        write(() -> withInstances.forEach(
                service -> pulse(service).statuses.values().removeIf(status -> status.time() < oldest)));
    }

    public void addGroupFigures(String group, boolean hasMembers, Map<String, Lag> byTopic) {
        Map<String, InstanceStatus.Traffic> reads = new HashMap<>();
        byTopic.forEach((topic, lag) -> reads.put(topic, new InstanceStatus.Traffic(null, lag.rows(), null)));
        write(() -> {
            Pulse pulse = pulse(service(Service.GROUPS, group));
            pulse.hasMembers = hasMembers;
            pulse.groupReads = reads;
            pulse.add(new Figures(
                    clock.millis(), null, Lag.total(byTopic.values()).rows(), null));
        });
    }

    private void write(Runnable change) {
        lock.writeLock().lock();
        try {
            change.run();
        } finally {
            lock.writeLock().unlock();
        }
    }

    private void insert(Revision given) {
        boolean unheard = !statements.containsKey(given.hash());
        Statement statement = statements.computeIfAbsent(given.hash(), unused -> pool.share(given.statement()));
        if (statement.says() == Says.MALFORMED) {
            malformed.add(given.occasion());
            return;
        }
        Revision revision = new Revision(given.occasion(), given.hash(), statement);
        Statement.Job job = statement.job();
        Service service = job == null ? null : service(job.namespace(), job.name());
        if (!(service == null ? withoutJob.add(revision) : service.add(revision))) {
            return;
        }
        earliest = Math.min(earliest, revision.time());
        if (service != null) {
            rosters.remove(service.namespace());
            index(service, revision, unheard);
        }
        // Observing a dataset should not decide which of its names it goes by.
        boolean observed = statement.says() == Says.GROUP;
        for (int i = 0; i < statement.mentions().size(); i++) {
            Mention mention = statement.mentions().get(i);
            long time = observed || mention.role() == Role.OBSERVED ? Long.MAX_VALUE - 1 : revision.time();
            if (mention.role() == Role.BROKER) {
                identities.ownCluster(mention.dataset(), Long.MAX_VALUE);
                continue;
            }
            Spelling spelling = identities.use(mention.dataset(), time);
            spelling.claims.add(new Spelling.Claim(revision, i));
            spelling.node().facts = null;
            census.changed(spelling);
            if (mention.kind() != null && Kinds.of(mention.kind()) != spelling.kinds) {
                allowAnyKind(spelling);
            }
            if (unheard) {
                connect(service, spelling, mention);
                index(spelling, mention);
            }
        }
    }

    private void connect(@Nullable Service service, Spelling spelling, Mention mention) {
        for (DatasetName other : mention.symlinks()) {
            Spelling linked = identities.use(other, Long.MAX_VALUE);
            allowAnyKind(spelling);
            allowAnyKind(linked);
            identities.symlink(spelling, linked);
        }
        if (service != null && mention.role() == Role.READ && graph.addEdge(spelling, service) != null) {
            spelling.node().everRead = null;
        }
        if (service != null && mention.role() == Role.WRITTEN && graph.addEdge(service, spelling) != null) {
            spelling.node().everWritten = null;
        }
    }

    private void regrouped(Spelling spelling) {
        byId.put(spelling.id(), spelling);
        census.changed(spelling);
        if (graph.addVertex(spelling)) {
            indexName(spelling);
        }
        if (spelling.kinds != Kinds.ANY_DATASET
                && spelling.node().spellings.stream().anyMatch(other -> other.kinds != spelling.kinds)) {
            allowAnyKind(spelling);
        }
        Graphs.neighborListOf(graph, spelling).forEach(neighbour -> changed((Service) neighbour));
        // An internal topic has no edge to its app.
        for (Spelling.Claim claim : spelling.claims) {
            Statement.Job job = claim.revision().statement().job();
            if (claim.mention().role() == Role.INTERNAL && job != null) {
                changed(service(job.namespace(), job.name()));
            }
        }
    }

    private void changed(Service service) {
        service.changed();
        rosters.remove(service.namespace());
    }

    /** Indexes a dataset anew, once its engine no longer tells its kind. */
    private void allowAnyKind(Spelling start) {
        if (start.kinds == Kinds.ANY_DATASET) {
            return;
        }
        for (Spelling spelling : start.node().spellings) {
            if (spelling.kinds != Kinds.ANY_DATASET) {
                spelling.kinds = Kinds.ANY_DATASET;
                spelling.indexedColumns = List.of();
                indexName(spelling);
                spelling.claims.forEach(claim -> index(spelling, claim.mention()));
            }
        }
    }

    private void indexName(Spelling spelling) {
        index(Sort.NAME, spelling.name, spelling);
        String host = spelling.address.machine == null ? spelling.address.host : spelling.address.machine;
        if (host != null) {
            index(Sort.HOST, host, spelling);
        }
    }

    private Service service(String namespace, String name) {
        if (byId.get(Service.idOf(namespace, name)) instanceof Service known) {
            return known;
        }
        Service service = new Service(namespace, name);
        byId.put(service.id(), service);
        pipelines.computeIfAbsent(namespace, unused -> new ArrayList<>()).add(service);
        graph.addVertex(service);
        index(Sort.NAME, name, service);
        return service;
    }

    /** For a change to it, which may decide whether the service exists. */
    private Pulse pulse(Service service) {
        rosters.remove(service.namespace());
        if (service.pulse == null) {
            service.pulse = new Pulse();
        }
        return service.pulse;
    }

    private void index(Service service, Revision revision, boolean unheard) {
        Statement statement = revision.statement();
        if (statement.says().byInstance()) {
            hasInstances(service, Objects.requireNonNull(statement.job()).role());
        }
        if (revision.occasion().host() != null) {
            indexHost(service, revision.occasion().host());
        }
        if (unheard) {
            index(Objects.requireNonNull(statement.job()).about(), service);
        }
    }

    /** A Streams app's group is its name, and Headwater's own services name theirs after pipeline and service. */
    private void hasInstances(Service service, @Nullable String role) {
        if (withInstances.add(service)) {
            registeredGroups.add("headwater." + service.namespace() + "." + service.name());
        }
        if ("streams".equals(role)) {
            registeredGroups.add(service.name());
        }
    }

    private void indexHost(Service service, String host) {
        if (!service.hosts.contains(host)) {
            service.hosts.add(host);
            index(Sort.HOST, host, service);
        }
    }

    private void index(Spelling spelling, Mention mention) {
        index(mention.about(), spelling);
        List<Column> columns = mention.columns();
        if (columns.isEmpty() || columns.equals(spelling.indexedColumns)) {
            return;
        }
        Set<String> indexed = new HashSet<>();
        spelling.indexedColumns.forEach(column -> indexed.add(column.name()));
        for (Column column : columns) {
            if (!indexed.contains(column.name())) {
                index(Sort.COLUMN, column.name(), spelling);
            }
        }
        spelling.indexedColumns = columns;
    }

    private void index(About about, Vertex vertex) {
        about.ownersOrNone().forEach(owner -> index(Sort.OWNER, owner, vertex));
        about.tagsOrNone().forEach(tag -> index(Sort.TAG, tag.name(), vertex));
    }

    private void index(Sort sort, String word, Vertex vertex) {
        Objects.requireNonNull(terms.get(sort)).add(word, vertex);
    }
}
