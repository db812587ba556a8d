package io.headwater.lineage.graph;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Every word of one sort that a node was ever known by. The words lie end to end in one buffer, so finding a part of
 * any of them is one pass over a few megabytes. It only grows; a caller checks that a word still applies.
 */
public final class Terms {
    private static final char END = '\n';

    public enum Sort {
        NAME,
        COLUMN,
        HOST,
        OWNER,
        TAG
    }

    /** How well a word fits a query, best first. */
    public enum Fit {
        WHOLE,
        /** All that follows a dot or a slash, as a table's name does its schema. */
        LAST_PART,
        START,
        WORD_START,
        INSIDE
    }

    /** A word that contains a query. Ranking matches touches only the buffer. */
    public record Match(Terms terms, int index, Fit fit, int length) {
        public static final Comparator<Match> BEST_FIRST = (one, other) -> {
            int order = one.fit != other.fit ? one.fit.compareTo(other.fit) : one.length - other.length;
            for (int i = 0; order == 0 && i < one.length; i++) {
                order = one.charAt(i) - other.charAt(i);
            }
            return order;
        };

        public Sort sort() {
            return terms.sort;
        }

        public Term term() {
            return terms.terms.get(index);
        }

        private char charAt(int offset) {
            return terms.buffer.charAt(terms.starts[index] + offset);
        }
    }

    private final Sort sort;
    private final Map<String, Term> byText = new HashMap<>();
    private final List<Term> terms = new ArrayList<>();
    private final StringBuilder buffer = new StringBuilder();
    /** Where each term starts, and after the last, where the next would. */
    private int[] starts = new int[16];
    /** For each term, the {@link Kinds} of its nodes. */
    private int[] kinds = new int[16];

    Terms(Sort sort) {
        this.sort = sort;
    }

    public static String fold(String text) {
        return text.toLowerCase(Locale.ROOT).replace(END, ' ');
    }

    void add(String word, Vertex vertex) {
        Term term = byText.computeIfAbsent(fold(word), this::append);
        term.add(vertex);
        kinds[term.index] |= vertex.kinds();
    }

    public boolean isEmpty() {
        return terms.isEmpty();
    }

    /** Gives every term that contains the folded query, and may have a node of this kind. */
    public void match(String query, @Nullable String kind, Consumer<Match> matches) {
        int wanted = Kinds.of(kind);
        int index = 0;
        for (int at = buffer.indexOf(query);
                at >= 0 && at < buffer.length();
                at = buffer.indexOf(query, starts[++index])) {
            while (starts[index + 1] <= at) {
                index++;
            }
            int start = starts[index];
            int end = starts[index + 1] - 1;
            if ((kinds[index] & wanted) != 0) {
                matches.accept(new Match(this, index, fit(query, start, at, end), end - start));
            }
        }
    }

    private Fit fit(String query, int start, int at, int end) {
        int last = end - query.length();
        if (last == start) {
            return Fit.WHOLE;
        }
        char separator = buffer.charAt(last - 1);
        if ((separator == '.' || separator == '/') && query.contentEquals(buffer.subSequence(last, end))) {
            return Fit.LAST_PART;
        }
        if (at == start) {
            return Fit.START;
        }
        return Character.isLetterOrDigit(buffer.charAt(at - 1)) ? Fit.INSIDE : Fit.WORD_START;
    }

    private Term append(String text) {
        Term term = new Term(text, terms.size());
        terms.add(term);
        buffer.append(text).append(END);
        if (terms.size() == starts.length) {
            starts = Arrays.copyOf(starts, 2 * starts.length);
            kinds = Arrays.copyOf(kinds, starts.length);
        }
        starts[terms.size()] = buffer.length();
        return term;
    }
}
