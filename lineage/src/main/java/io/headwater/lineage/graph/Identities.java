package io.headwater.lineage.graph;

import io.headwater.lineage.event.DatasetName;
import io.headwater.lineage.event.Namespaces;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Decides which names mean one dataset: by cluster id, by machine, by symlink and by the server's aliases. */
final class Identities {
    private record AddressKey(
            String namespace,
            @Nullable String machine,
            @Nullable String clusterId) {}

    private final Map<String, String> aliases = new HashMap<>();
    private final Consumer<Spelling> regrouped;
    private final Map<AddressKey, Address> bySpelling = new HashMap<>();
    private final Map<String, List<Address>> byNamespace = new HashMap<>();
    private final Map<String, DataSystem> systems = new HashMap<>();
    private final List<Spelling> spellings = new ArrayList<>();

    /**
     * @param aliases from a namespace to the one that it stands for
     * @param regrouped hears of each name that is new, or has got another dataset or id
     */
    Identities(Map<String, String> aliases, Consumer<Spelling> regrouped) {
        aliases.forEach((from, to) -> this.aliases.put(Namespaces.canonical(from), Namespaces.canonical(to)));
        this.regrouped = regrouped;
    }

    List<Spelling> spellings() {
        return spellings;
    }

    /** The dataset of a name that has been through {@link #use}. */
    Dataset dataset(DatasetName name) {
        Address address = Objects.requireNonNull(bySpelling.get(keyOf(name)));
        return Objects.requireNonNull(address.datasets.get(name.name())).node();
    }

    @Nullable
    Dataset find(String clusterId, String topic) {
        DataSystem cluster = systems.get("cluster " + clusterId);
        List<Spelling> found = cluster == null ? List.of() : namesakes(cluster, topic);
        return found.isEmpty() ? null : found.get(0).node();
    }

    Stream<Dataset> inCluster(String clusterId) {
        DataSystem cluster = systems.get("cluster " + clusterId);
        return Stream.ofNullable(cluster)
                .flatMap(system -> system.addresses.stream())
                .flatMap(address -> address.datasets.values().stream())
                .map(Spelling::node)
                .distinct();
    }

    boolean isOwnCluster(DatasetName broker) {
        Address address = bySpelling.get(keyOf(broker));
        return address != null && address.ownCluster;
    }

    Spelling use(DatasetName name, long time) {
        Address address = address(name, time);
        Spelling spelling = address.datasets.get(name.name());
        if (spelling == null) {
            spelling = new Spelling(address, name.name());
            spelling.firstUsed = time;
            address.datasets.put(name.name(), spelling);
            spellings.add(spelling);
            regroup(spelling);
        } else if (time < spelling.firstUsed) {
            spelling.firstUsed = time;
            spelling.node().chooseName();
        }
        return spelling;
    }

    void ownCluster(DatasetName broker, long time) {
        Address address = address(broker, time);
        if (!address.ownCluster) {
            address.ownCluster = true;
            settle(address.namespace);
        }
    }

    /** The larger dataset takes in the smaller, since a table may have thousands of folders that link to it. */
    void symlink(Spelling one, Spelling other) {
        if (one.equals(other) || one.symlinks.contains(other)) {
            return;
        }
        one.symlinks.add(other);
        other.symlinks.add(one);
        boolean inOrder = one.node().spellings.size() >= other.node().spellings.size();
        Dataset larger = (inOrder ? one : other).node();
        Dataset smaller = (inOrder ? other : one).node();
        if (!larger.equals(smaller)) {
            larger.absorb(smaller);
            smaller.spellings.forEach(regrouped);
        }
    }

    private static AddressKey keyOf(DatasetName name) {
        return new AddressKey(name.namespace(), name.machine(), name.clusterId());
    }

    private Address address(DatasetName name, long time) {
        Address address = bySpelling.get(keyOf(name));
        if (address == null) {
            address = newSpelling(name);
            bySpelling.put(keyOf(name), address);
        }
        if (!aliases.containsValue(address.namespace)) {
            address.usedAs(name.namespace(), time);
        } else {
            address.usedAs(address.namespace, Long.MIN_VALUE);
        }
        return address;
    }

    private Address newSpelling(DatasetName name) {
        String given = Namespaces.canonical(name.namespace());
        String namespace = given;
        for (int hops = 0; hops < aliases.size(); hops++) {
            namespace = aliases.getOrDefault(namespace, namespace);
        }
        String machine = namespace.equals(given) ? name.machine() : null;
        List<Address> siblings = byNamespace.computeIfAbsent(namespace, unused -> new ArrayList<>());
        for (Address sibling : siblings) {
            if (Objects.equals(sibling.machine, machine) && Objects.equals(sibling.clusterId, name.clusterId())) {
                return sibling;
            }
        }
        Address address = new Address(namespace, name.namespace(), machine, name.clusterId());
        siblings.add(address);
        settle(namespace);
        return address;
    }

    /** Puts each address of a namespace into its system, which a new sibling may have changed. */
    private void settle(String namespace) {
        List<Address> siblings = Objects.requireNonNull(byNamespace.get(namespace));
        List<Address> moved = new ArrayList<>();
        for (Address address : siblings) {
            String key = systemKey(address, siblings);
            if (!key.equals(address.system.key)) {
                address.system.addresses.remove(address);
                address.system = systems.computeIfAbsent(key, DataSystem::new);
                address.system.addresses.add(address);
                moved.add(address);
            }
        }
        moved.forEach(address -> address.datasets.values().forEach(this::regroup));
    }

    /** An emitter that names neither cluster nor machine means the one that others name, if there is only one. */
    private static String systemKey(Address address, List<Address> siblings) {
        if (address.clusterId != null) {
            return address.ownKey();
        }
        Set<String> meant = new LinkedHashSet<>();
        for (Address sibling : siblings) {
            if (address.machine != null) {
                if (address.machine.equals(sibling.machine) && sibling.clusterId != null) {
                    meant.add(sibling.ownKey());
                }
            } else if (sibling.ownCluster) {
                return sibling.ownKey();
            } else if (sibling.clusterId != null || sibling.machine != null) {
                meant.add(systemKey(sibling, siblings));
            }
        }
        return meant.size() == 1 ? meant.iterator().next() : address.ownKey();
    }

    private void regroup(Spelling start) {
        List<Spelling> members = sameDataset(start);
        Set<Spelling> leftBehind = new LinkedHashSet<>();
        for (Spelling member : members) {
            if (member.dataset != null) {
                leftBehind.addAll(member.dataset.spellings);
            }
        }
        while (true) {
            Dataset dataset = new Dataset(members);
            for (Spelling member : members) {
                member.dataset = dataset;
                leftBehind.remove(member);
                regrouped.accept(member);
            }
            if (leftBehind.isEmpty()) {
                return;
            }
            members = sameDataset(leftBehind.iterator().next());
        }
    }

    private static List<Spelling> sameDataset(Spelling start) {
        List<Spelling> members = new ArrayList<>(List.of(start));
        Set<Spelling> seen = new LinkedHashSet<>(members);
        for (int i = 0; i < members.size(); i++) {
            Spelling member = members.get(i);
            for (Collection<Spelling> others :
                    List.of(namesakes(member.address.system, member.name), member.symlinks)) {
                others.stream().filter(seen::add).forEach(members::add);
            }
        }
        return List.copyOf(members);
    }

    private static List<Spelling> namesakes(DataSystem system, String name) {
        List<Spelling> found = new ArrayList<>();
        for (Address address : system.addresses) {
            Spelling spelling = address.datasets.get(name);
            if (spelling != null) {
                found.add(spelling);
            }
        }
        return found;
    }
}
