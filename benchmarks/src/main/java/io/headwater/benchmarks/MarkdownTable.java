package io.headwater.benchmarks;

import java.util.Collections;
import java.util.List;

/** A table of results, ready to paste into the docs. */
public final class MarkdownTable {
    private final StringBuilder text = new StringBuilder();

    public MarkdownTable(List<String> headings) {
        add(headings);
        add(Collections.nCopies(headings.size(), "---"));
    }

    public void add(List<String> cells) {
        text.append("| ").append(String.join(" | ", cells)).append(" |\n");
    }

    @Override
    public String toString() {
        return text.toString();
    }
}
