package io.headwater.operations.steer;

import io.headwater.producers.CapturedTopics;
import io.headwater.producers.CapturedTopics.Captured;
import io.headwater.producers.Producer;
import io.headwater.runtime.Cluster;
import io.headwater.runtime.Control;
import io.headwater.runtime.Glob;
import io.headwater.runtime.ServiceContext;
import io.headwater.runtime.Spelling;
import io.headwater.schematypes.HeadwaterException;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.SortedSet;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Has a service's rows sent again. Only a producer can do that, so for any other service those upstream are asked. */
public final class Snapshots {
    private static final int MOST_NAMED = 5;

    private Snapshots() {}

    /** {@code table} is a name or a pattern; null for all. */
    public static Outcome request(Cluster cluster, Steered service, Upstream upstream, @Nullable String table)
            throws SQLException {
        if (service.isProducer() && (table == null || service.definition() instanceof Producer)) {
            if (table != null && service.definition() instanceof Producer producer) {
                producer.requireCaptured(table);
            }
            Control control = new Control(cluster, service.id());
            control.requestSnapshot(table);
            return new Outcome(promise(service.name(), table == null ? "all its tables" : table, control), true);
        }
        List<Captured> all = CapturedTopics.read(cluster);
        SortedSet<String> heads =
                upstream.heads(all.stream().map(Captured::topic).toList());
        List<Captured> feeding = all.stream()
                .filter(one -> service.isProducer() ? one.producer().equals(service.id()) : heads.contains(one.topic()))
                .toList();
        if (feeding.isEmpty()) {
            throw new HeadwaterException("Cannot take a snapshot for " + service.name() + ": "
                    + (heads.isEmpty() ? "it has read nothing yet" : "no producer has written to " + some(heads))
                    + ". Run the pipeline first. Rows that another application writes, only that can send again.");
        }
        List<String> sentences = ask(cluster, table == null ? feeding : named(feeding, table, service), all);
        feeding.forEach(one -> heads.remove(one.topic()));
        if (!service.isProducer() && table == null && !heads.isEmpty()) {
            sentences.add("Left out, since no producer has written there: " + some(heads) + ".");
        }
        return new Outcome(String.join(" ", sentences), true);
    }

    private static List<String> ask(Cluster cluster, List<Captured> wanted, List<Captured> all) {
        Map<String, Long> counts =
                all.stream().collect(Collectors.groupingBy(Captured::producer, Collectors.counting()));
        Map<String, List<String>> byProducer = wanted.stream()
                .collect(Collectors.groupingBy(
                        Captured::producer,
                        TreeMap::new,
                        Collectors.mapping(one -> one.table().toString(), Collectors.toList())));
        List<String> sentences = new ArrayList<>();
        byProducer.forEach((producer, tables) -> {
            Control control = new Control(cluster, producer);
            // Only a request for all tables gets a producer past a gap in its log.
            if (tables.size() == counts.getOrDefault(producer, 0L)) {
                control.requestSnapshot(null);
            } else {
                tables.forEach(control::requestSnapshot);
            }
            sentences.add(promise(ServiceContext.nameIn(producer), some(tables), control));
        });
        return sentences;
    }

    private static List<Captured> named(List<Captured> feeding, String table, Steered service) {
        Glob glob = new Glob(table);
        List<Captured> named = feeding.stream()
                .filter(one -> glob.matches(one.table().toString())
                        || glob.matches(one.table().table()))
                .toList();
        if (named.isEmpty()) {
            List<String> names =
                    feeding.stream().map(one -> one.table().toString()).toList();
            String guess = Spelling.didYouMean(table, names);
            throw new HeadwaterException("Cannot take a snapshot of " + table + ": no rows of such a table reach "
                    + service.name() + "." + (guess.isEmpty() ? " Its source tables are " + some(names) + "." : guess));
        }
        return named;
    }

    private static String promise(String producer, String tables, Control control) {
        return producer + " will take a snapshot of " + tables + (control.isPaused() ? ", once it is resumed." : ".");
    }

    private static String some(Collection<String> names) {
        return names.stream().limit(MOST_NAMED).collect(Collectors.joining(", "))
                + (names.size() > MOST_NAMED ? " and " + (names.size() - MOST_NAMED) + " more" : "");
    }
}
