package io.headwater.lineage.report;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.headwater.lineage.event.About;
import io.headwater.lineage.event.Column;
import io.headwater.lineage.graph.Dataset;
import io.headwater.lineage.graph.Health;
import io.headwater.lineage.graph.Node;
import io.headwater.lineage.graph.Service;
import io.headwater.lineage.graph.Term;
import io.headwater.lineage.graph.Terms;
import io.headwater.lineage.graph.Terms.Fit;
import io.headwater.lineage.graph.Terms.Match;
import io.headwater.lineage.graph.Terms.Sort;
import io.headwater.lineage.graph.View;
import io.headwater.lineage.walk.Place;
import io.headwater.lineage.walk.Tags;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Ranks the words that match, and then takes the nodes of the best words until there are enough. */
public final class Search {
    private static final Comparator<Match> RANK = (one, other) -> {
        int order = tier(one) - tier(other);
        order = order != 0 ? order : Match.BEST_FIRST.compare(one, other);
        return order != 0 ? order : one.sort().compareTo(other.sort());
    };

    private final View view;
    private final String query;
    private final @Nullable String kind;
    private final int limit;
    private final Map<Node, ObjectNode> results = new LinkedHashMap<>();

    private Search(View view, String query, @Nullable String kind, int limit) {
        this.view = view;
        this.query = query;
        this.kind = kind;
        this.limit = limit;
    }

    public static ObjectNode run(View view, String query, @Nullable String kind, int limit) {
        Search search = new Search(view, query, kind, limit);
        search.find();
        ObjectNode reply = Json.object();
        reply.putArray("results").addAll(search.results.values());
        return reply;
    }

    /** Names come first, but a whole column, host, owner or tag comes before the middle of a word in a name. */
    private static int tier(Match match) {
        if (match.sort() == Sort.NAME) {
            return match.fit() == Fit.INSIDE ? 2 : 0;
        }
        return match.fit() == Fit.WHOLE ? 1 : 3;
    }

    private void find() {
        String folded = Terms.fold(query);
        int done = 0;
        // A word may have no node left, or none of the kind asked for; then more words are needed.
        for (int words = 2 * limit; ; words *= 16) {
            Best<Match> best = new Best<>(words, RANK);
            for (Sort sort : Sort.values()) {
                // A tag flows on to datasets of other kinds.
                view.terms(sort).match(folded, sort == Sort.TAG ? null : kind, best::offer);
            }
            List<Match> matches = best.inOrder();
            for (; done < matches.size() && results.size() < limit; done++) {
                take(matches.get(done));
            }
            if (results.size() >= limit || !best.cut()) {
                return;
            }
        }
    }

    private void take(Match match) {
        Comparator<Node> order = match.sort() == Sort.NAME
                ? Comparator.<Node, Boolean>comparing(node -> !node.name().equals(query))
                        .thenComparing(Node.BY_NAME)
                : Node.BY_NAME;
        int wanted = limit - results.size();
        Best<Node> best = new Best<>(wanted, order);
        Consumer<Node> consider = node -> {
            if (best.wants(node) && isWanted(node, match) && word(node, match) != null) {
                best.offer(node);
            }
        };
        if (match.term().forFirstNodes(consider) && best.inOrder().size() < wanted) {
            match.term().forEachNode(consider);
        }
        best.inOrder().forEach(node -> add(node, match.sort(), Objects.requireNonNull(word(node, match))));
        if (match.sort() == Sort.TAG && results.size() < limit) {
            takeHeirs(match);
        }
    }

    private void takeHeirs(Match match) {
        Term term = match.term();
        List<Place> tagged = new ArrayList<>();
        List<String> spellings = new ArrayList<>();
        term.forEachNode(node -> {
            for (About.Tag tag : view.about(node).tagsOrNone()) {
                if (node instanceof Dataset dataset
                        && tag.column() != null
                        && Terms.fold(tag.name()).equals(term.text())) {
                    tagged.add(new Place(dataset, tag.column()));
                    spellings.add(tag.name());
                }
            }
        });
        tagged.sort(Comparator.comparing(Place::dataset, Node.BY_NAME));
        spellings.sort(null);
        Tags.heirs(view, tagged, place -> {
            if (isWanted(place.dataset(), match)) {
                add(place.dataset(), Sort.TAG, spellings.get(0));
            }
            return results.size() < limit;
        });
    }

    private void add(Node node, Sort sort, String word) {
        results.put(
                node, Json.node(view, node).put("matchedOn", Json.label(sort)).put("matched", word));
    }

    /** An internal topic is found only by its whole name. */
    private boolean isWanted(Node node, Match match) {
        boolean hidden = node instanceof Dataset dataset
                && view.facts(dataset).internal()
                && !(match.sort() == Sort.NAME && match.fit() == Fit.WHOLE);
        return !hidden
                && !results.containsKey(node)
                && view.exists(node)
                && (kind == null || kind.equals(view.kind(node)));
    }

    /** The matching word as the node spells it, or null if it no longer applies. */
    private @Nullable String word(Node node, Match match) {
        Stream<String> words = switch (match.sort()) {
            case NAME ->
                node instanceof Dataset dataset
                        ? Stream.concat(
                                Stream.of(node.name()),
                                dataset.aliases().stream().map(Dataset.Alias::name))
                        : Stream.of(node.name());
            case COLUMN -> view.facts((Dataset) node).columns().stream().map(Column::name);
            case HOST ->
                node instanceof Service service
                        ? view.health(service).instances().stream().map(Health.Instance::host)
                        : Stream.of(match.term().text());
            case OWNER -> view.about(node).ownersOrNone().stream();
            case TAG -> view.about(node).tagsOrNone().stream().map(About.Tag::name);
        };
        return words.filter(word -> Terms.fold(word).equals(match.term().text()))
                .findFirst()
                .orElse(null);
    }
}
