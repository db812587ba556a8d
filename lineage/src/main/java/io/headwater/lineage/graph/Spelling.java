package io.headwater.lineage.graph;

import io.headwater.lineage.event.Column;
import io.headwater.lineage.event.Mention;
import io.headwater.lineage.event.Revision;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** One name of a dataset, with all that was ever said under it. */
final class Spelling implements Vertex {
    /** The mention at {@code index} of a revision. */
    record Claim(Revision revision, int index) {
        Mention mention() {
            return revision.statement().mentions().get(index);
        }
    }

    final Address address;
    final String name;
    final List<Claim> claims = new ArrayList<>(2);
    final List<Spelling> symlinks = new ArrayList<>(0);

    int kinds;
    long firstUsed = Long.MAX_VALUE;
    List<Column> indexedColumns = List.of();

    @Nullable
    Dataset dataset;

    Spelling(Address address, String name) {
        this.address = address;
        this.name = name;
        this.kinds = Kinds.of(Kinds.usualFor(address.engine));
    }

    @Override
    public int kinds() {
        return kinds;
    }

    @Override
    public String name() {
        return name;
    }

    @Override
    public Dataset node() {
        return Objects.requireNonNull(dataset);
    }

    String id() {
        return Node.idOf("d", address.system.key, name);
    }
}
