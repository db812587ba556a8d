package io.headwater.runtime;

import io.headwater.schematypes.HeadwaterException;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.TreeSet;

/** A name in which {@code *} stands for any characters. */
public final class Glob {
    private final String text;
    private final List<String> parts;

    public Glob(String text) {
        this.text = text;
        this.parts = Arrays.asList(text.toLowerCase(Locale.ROOT).split("\\*", -1));
    }

    public boolean isPattern() {
        return parts.size() > 1;
    }

    /** Whether the name fits, in any letter case. */
    public boolean matches(String name) {
        String lower = name.toLowerCase(Locale.ROOT);
        if (!isPattern()) {
            return lower.equals(parts.get(0));
        }
        if (!lower.startsWith(parts.get(0))) {
            return false;
        }
        int from = parts.get(0).length();
        for (String part : parts.subList(1, parts.size() - 1)) {
            int found = lower.indexOf(part, from);
            if (found < 0) {
                return false;
            }
            from = found + part.length();
        }
        String last = parts.get(parts.size() - 1);
        return lower.length() - from >= last.length() && lower.endsWith(last);
    }

    /**
     * The names that this selects. A plain name selects its exact spelling if that is there, or else the one name that
     * differs from it only in letter case.
     */
    public List<String> select(Collection<String> names) {
        if (!isPattern() && names.contains(text)) {
            return List.of(text);
        }
        List<String> found = names.stream().filter(this::matches).sorted().toList();
        if (!isPattern() && found.size() > 1) {
            throw new HeadwaterException("Cannot tell whether " + text + " means " + String.join(" or ", found)
                    + ". Match its letter case.");
        }
        return found;
    }

    /** The topics that any of these select. A pattern never selects an internal one. */
    public static Set<String> selectTopics(List<Glob> globs, Collection<String> existing) {
        Set<String> selected = new TreeSet<>();
        for (Glob glob : globs) {
            glob.select(existing).stream()
                    .filter(topic -> !glob.isPattern() || !topic.startsWith("_"))
                    .forEach(selected::add);
        }
        return selected;
    }

    @Override
    public String toString() {
        return text;
    }
}
