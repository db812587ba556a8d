package io.headwater.lineage.graph;

import io.headwater.lineage.event.Namespaces;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Sets of kinds of node, as bits. With them a search for one kind passes over words without visiting their nodes. */
final class Kinds {
    private static final List<String> NAMES = List.of("table", "topic", "dataset", "service");

    static final int SERVICE = of("service");
    static final int ANY_DATASET = of("table") | of("topic") | of("dataset");

    private Kinds() {}

    /** Null stands for every kind. */
    static int of(@Nullable String kind) {
        return kind == null ? -1 : NAMES.contains(kind) ? 1 << NAMES.indexOf(kind) : 0;
    }

    /** A dataset's kind, unless an emitter says otherwise. */
    static String usualFor(@Nullable String engine) {
        if (engine == null) {
            return "dataset";
        }
        return engine.equals("kafka") ? "topic" : Namespaces.isDatabase(engine) ? "table" : "dataset";
    }
}
