package io.headwater.lineage.graph;

import io.headwater.lineage.event.DatasetName;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A table, a topic or any other dataset, under all its names. It goes by the name that was used first. */
public final class Dataset extends Node {
    private static final Comparator<Spelling> FIRST_USED = Comparator.<Spelling>comparingLong(one -> one.firstUsed)
            .thenComparing(one -> one.name)
            .thenComparing(one -> one.address.system.key)
            .thenComparing(one -> one.address.namespace)
            .thenComparing(one -> one.address.ownKey());

    /** Another name of a dataset. */
    public record Alias(String namespace, String name) {}

    final List<Spelling> spellings;
    Spelling first;
    private String id;

    // Readers fill these caches side by side, with equal values; the writer empties them.
    volatile @Nullable DatasetFacts facts;
    volatile @Nullable List<Service> everRead;
    volatile @Nullable List<Service> everWritten;

    Dataset(List<Spelling> spellings) {
        this.spellings = new ArrayList<>(spellings);
        this.first = Collections.min(spellings, FIRST_USED);
        this.id = first.id();
    }

    void absorb(Dataset other) {
        spellings.addAll(other.spellings);
        other.spellings.forEach(spelling -> spelling.dataset = this);
        first = Collections.min(List.of(first, other.first), FIRST_USED);
        id = first.id();
        facts = null;
        everRead = null;
        everWritten = null;
    }

    void chooseName() {
        first = Collections.min(spellings, FIRST_USED);
        id = first.id();
    }

    @Override
    public String id() {
        return id;
    }

    @Override
    public String namespace() {
        return system().namespace();
    }

    @Override
    public String name() {
        return first.name;
    }

    public @Nullable String engine() {
        return first.address.engine;
    }

    public DataSystem system() {
        return first.address.system;
    }

    /** Its name in full, as an emitter has used it. */
    public DatasetName declaredName() {
        return new DatasetName(first.address.spelled, first.name, first.address.machine, first.address.clusterId);
    }

    public List<Alias> aliases() {
        Alias own = new Alias(namespace(), name());
        return spellings.stream()
                .map(spelling -> new Alias(spelling.address.spelled, spelling.name))
                .filter(alias -> !alias.equals(own))
                .distinct()
                .sorted(Comparator.comparing(Alias::namespace).thenComparing(Alias::name))
                .toList();
    }
}
