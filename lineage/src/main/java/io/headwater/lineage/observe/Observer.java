package io.headwater.lineage.observe;

import io.headwater.lineage.event.DatasetName;
import io.headwater.lineage.event.Event;
import io.headwater.lineage.event.Mention;
import io.headwater.lineage.event.Occasion;
import io.headwater.lineage.event.Statement;
import io.headwater.lineage.event.Times;
import io.headwater.lineage.fold.Cluster;
import io.headwater.lineage.fold.Intake;
import io.headwater.lineage.graph.Estate;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.concurrent.ExecutionException;
import java.util.function.Function;
import org.apache.avro.Schema;
import org.apache.kafka.clients.admin.DescribeClusterResult;
import org.apache.kafka.clients.admin.GroupListing;
import org.apache.kafka.common.config.ConfigDef;
import org.jspecify.annotations.Nullable;

/** Looks at the cluster's own metadata, and stores what has changed since any server last looked. */
public final class Observer {
    private static final int AT_ONCE = 500;
    private static final long MILLIS_PER_ITEM = 50;
    private static final Duration SHORTEST_PAUSE = Duration.ofSeconds(5);
    private static final Duration LONGEST_PAUSE = Duration.ofMinutes(10);

    private final Cluster cluster;
    private final Estate estate;
    private final Intake intake;
    private final TopicObserver topics;
    private final GroupObserver groups;

    public Observer(Cluster cluster, Estate estate, Intake intake, Function<String, @Nullable Schema> schemas) {
        this.cluster = cluster;
        this.estate = estate;
        this.intake = intake;
        this.topics = new TopicObserver(cluster.admin(), estate, schemas);
        this.groups = new GroupObserver(cluster.admin(), estate);
    }

    /** Returns how long to wait before looking again: the larger the cluster, the longer. */
    public Duration look() throws ExecutionException, InterruptedException {
        DescribeClusterResult description = cluster.admin().describeCluster();
        String clusterId = description.clusterId().get();
        SortedSet<String> addresses = new TreeSet<>();
        description.nodes().get().forEach(broker -> addresses.add(namespace(broker.host(), broker.port())));
        DatasetName home = new DatasetName(addresses.first(), "", null, clusterId);
        if (ConfigDef.parseType("bootstrap.servers", cluster.bootstrapServers(), ConfigDef.Type.LIST)
                instanceof List<?> given) {
            given.forEach(server -> addresses.add("kafka://" + server));
        }
        store(ofDatasets(addresses.stream()
                .map(address -> new DatasetName(address, "", null, clusterId))
                .filter(address -> !estate.read(view -> view.isOwnBroker(address)))
                .map(address -> Mention.of(address, Mention.Role.BROKER))
                .toList()));

        List<String> names = topics.names(clusterId);
        for (List<String> some : inParts(names)) {
            store(ofDatasets(topics.changes(home, some)));
        }
        List<GroupListing> unregistered = groups.unregistered();
        store(groups.retirements(unregistered));
        for (List<GroupListing> some : inParts(unregistered)) {
            store(groups.changes(home, some));
        }
        long millis = (names.size() + unregistered.size()) * MILLIS_PER_ITEM;
        return Duration.ofMillis(Math.max(SHORTEST_PAUSE.toMillis(), Math.min(millis, LONGEST_PAUSE.toMillis())));
    }

    private static String namespace(String host, int port) {
        return "kafka://" + (host.contains(":") ? "[" + host + "]" : host) + ":" + port;
    }

    private static List<Statement> ofDatasets(List<Mention> mentions) {
        return mentions.stream()
                .map(mention -> Statement.of(Statement.Says.DATASETS, null, List.of(mention)))
                .toList();
    }

    private static <T> List<List<T>> inParts(List<T> all) {
        List<List<T>> parts = new ArrayList<>();
        for (int start = 0; start < all.size(); start += AT_ONCE) {
            parts.add(all.subList(start, Math.min(all.size(), start + AT_ONCE)));
        }
        return parts;
    }

    private void store(List<Statement> statements) throws ExecutionException, InterruptedException {
        Occasion now = Occasion.of(Times.now(), "", Occasion.Phase.UNSAID);
        intake.store(statements.stream()
                .map(statement -> Intake.ofObservation(new Event(now, statement)))
                .toList());
    }
}
