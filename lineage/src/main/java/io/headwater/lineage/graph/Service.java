package io.headwater.lineage.graph;

import io.headwater.lineage.event.Occasion.Phase;
import io.headwater.lineage.event.Revision;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** An OpenLineage job, with every revision of it. */
public final class Service extends Node implements Vertex {
    /** The namespace of consumer groups that were found in the cluster. */
    public static final String GROUPS = "consumer-groups";

    /** How far back the previous event of a run is looked for, among those of runs beside it. */
    private static final int RECENT = 256;

    final List<Revision> revisions = new ArrayList<>(1);
    final List<String> hosts = new ArrayList<>(0);
    private final String id;
    private final String namespace;
    private final String name;

    @Nullable
    Pulse pulse;

    // Readers fill these caches side by side, with equal values; the writer empties them.
    volatile @Nullable ServiceFacts facts;
    volatile @Nullable ServiceHistory history;

    Service(String namespace, String name) {
        this.id = idOf(namespace, name);
        this.namespace = namespace;
        this.name = name;
    }

    static String idOf(String namespace, String name) {
        return idOf("s", namespace, name);
    }

    @Override
    public String id() {
        return id;
    }

    @Override
    public String namespace() {
        return namespace;
    }

    @Override
    public String name() {
        return name;
    }

    @Override
    public Node node() {
        return this;
    }

    @Override
    public int kinds() {
        return Kinds.SERVICE;
    }

    /** Returns whether the revision is new. */
    boolean add(Revision revision) {
        int place = Collections.binarySearch(revisions, revision, Revision.ORDER);
        if (place < 0) {
            revisions.add(-place - 1, revision);
            changed();
        }
        return place < 0;
    }

    void changed() {
        facts = null;
        history = null;
    }

    /** Whether the revision is known, or only says again what its running run said last. */
    boolean learnsNothingFrom(Revision revision) {
        if (Collections.binarySearch(revisions, revision, Revision.ORDER) >= 0) {
            return true;
        }
        for (int i = revisions.size() - 1; i >= Math.max(0, revisions.size() - RECENT); i--) {
            Revision earlier = revisions.get(i);
            if (earlier.statement().says() != revision.statement().says()) {
                return false;
            }
            if (earlier.occasion().run().equals(revision.occasion().run())) {
                return earlier.hash().equals(revision.hash())
                        && earlier.time() <= revision.time()
                        && earlier.occasion().phase() == Phase.ACTIVE
                        && revision.occasion().phase() == Phase.ACTIVE
                        && revision.occasion().error() == null;
            }
        }
        return false;
    }
}
