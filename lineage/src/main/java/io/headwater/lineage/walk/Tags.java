package io.headwater.lineage.walk;

import io.headwater.lineage.event.About;
import io.headwater.lineage.event.Link;
import io.headwater.lineage.graph.Dataset;
import io.headwater.lineage.graph.Terms;
import io.headwater.lineage.graph.View;
import io.headwater.metadata.Certainty;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.function.Predicate;

/** A column's tags go wherever its value goes: along declared and inferred edges, up to a mask. */
public final class Tags {
    private Tags() {}

    /** The tags that reach each of the dataset's columns from upstream. */
    public static Map<String, SortedSet<String>> inherited(View view, Dataset dataset) {
        Map<String, SortedSet<String>> inherited = new HashMap<>();
        if (view.terms(Terms.Sort.TAG).isEmpty()) {
            return inherited;
        }
        Columns columns = new Columns(view);
        Map<Place, List<Place>> feeds = new HashMap<>();
        List<Place> own = view.facts(dataset).columns().stream()
                .map(column -> new Place(dataset, column.name()))
                .toList();
        spread(
                own,
                place -> {
                    List<Place> sources = ends(columns.into(place.dataset(), place.column()), Direction.UPSTREAM);
                    sources.forEach(source -> feeds.computeIfAbsent(source, unused -> new ArrayList<>())
                            .add(place));
                    return sources;
                },
                place -> true);
        Map<String, List<Place>> origins = new HashMap<>();
        for (Place place : feeds.keySet()) {
            for (About.Tag tag : view.about(place.dataset()).tagsOrNone()) {
                if (place.column().equals(tag.column())) {
                    origins.computeIfAbsent(tag.name(), unused -> new ArrayList<>())
                            .add(place);
                }
            }
        }
        origins.forEach((tag, places) -> spread(places, place -> feeds.getOrDefault(place, List.of()), place -> {
            if (place.dataset().equals(dataset)) {
                inherited
                        .computeIfAbsent(place.column(), unused -> new TreeSet<>())
                        .add(tag);
            }
            return true;
        }));
        return inherited;
    }

    /** Gives the columns that the tagged ones pass their tags to, nearest first, while {@code more} returns true. */
    public static void heirs(View view, Collection<Place> tagged, Predicate<Place> more) {
        Columns columns = new Columns(view);
        spread(tagged, place -> ends(columns.from(place.dataset(), place.column()), Direction.DOWNSTREAM), more);
    }

    private static List<Place> ends(List<Hop> hops, Direction direction) {
        List<Place> ends = new ArrayList<>();
        for (Hop hop : hops) {
            Link link = hop.link();
            if (hop.from() != null
                    && hop.to() != null
                    && !link.masking()
                    && !link.indirect()
                    && link.certainty() != Certainty.UNKNOWN) {
                ends.add(
                        direction == Direction.UPSTREAM
                                ? new Place(hop.from(), link.fromColumn())
                                : new Place(hop.to(), link.toColumn()));
            }
        }
        return ends;
    }

    private static void spread(Collection<Place> starts, Function<Place, List<Place>> next, Predicate<Place> more) {
        Set<Place> reached = new HashSet<>(starts);
        Queue<Place> queue = new ArrayDeque<>(starts);
        while (!queue.isEmpty()) {
            for (Place place : next.apply(queue.remove())) {
                if (reached.add(place)) {
                    if (!more.test(place)) {
                        return;
                    }
                    queue.add(place);
                }
            }
        }
    }
}
