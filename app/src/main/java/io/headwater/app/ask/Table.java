package io.headwater.app.ask;

import java.io.PrintWriter;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** Aligned columns for a terminal. A column that no row fills is left out. */
public final class Table {
    private final List<List<String>> rows = new ArrayList<>();

    public Table(String... headings) {
        add(headings);
    }

    /** Names come from other people's services, and must not steer the terminal. */
    public static String printable(String text, boolean keepLines) {
        return text.replaceAll(keepLines ? "[\\p{Cc}&&[^\\n]]" : "\\p{Cc}", " ");
    }

    public void add(String... cells) {
        rows.add(Arrays.stream(cells).map(cell -> printable(cell, false)).toList());
    }

    public void print(PrintWriter out) {
        int[] widths = new int[rows.get(0).size()];
        for (List<String> row : rows.subList(1, rows.size())) {
            Arrays.setAll(
                    widths,
                    i -> row.get(i).isEmpty()
                            ? widths[i]
                            : Math.max(
                                    widths[i],
                                    Math.max(
                                            row.get(i).length(),
                                            rows.get(0).get(i).length())));
        }
        StringBuilder text = new StringBuilder();
        for (List<String> row : rows) {
            StringBuilder line = new StringBuilder();
            for (int i = 0; i < widths.length; i++) {
                if (widths[i] > 0) {
                    line.append(row.get(i))
                            .append(" ".repeat(widths[i] - row.get(i).length() + 2));
                }
            }
            text.append(line.toString().stripTrailing()).append(System.lineSeparator());
        }
        out.print(text);
    }
}
