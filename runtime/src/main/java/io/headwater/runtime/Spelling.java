package io.headwater.runtime;

import java.util.Collection;
import java.util.Comparator;
import java.util.Locale;
import org.apache.commons.text.similarity.LevenshteinDistance;

/** Helps with a mistyped name. */
public final class Spelling {
    private static final int LONGEST = 200;

    private Spelling() {}

    /** Whether a name is a slip of the finger away from a valid one. */
    public static boolean isSlipFor(String typed, Collection<String> valid) {
        return valid.stream().anyMatch(name -> new LevenshteinDistance(2).apply(typed, name) >= 0);
    }

    /** A space and a question that names the nearest of the valid names; empty if there are none. */
    public static String didYouMean(String typed, Collection<String> valid) {
        String lower = typed.substring(0, Math.min(typed.length(), LONGEST)).toLowerCase(Locale.ROOT);
        return valid.stream()
                .sorted()
                .min(Comparator.comparingInt(
                        name -> LevenshteinDistance.getDefaultInstance().apply(lower, name.toLowerCase(Locale.ROOT))))
                .map(name -> " Did you mean " + name + "?")
                .orElse("");
    }
}
