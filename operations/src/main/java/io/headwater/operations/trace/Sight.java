package io.headwater.operations.trace;

import io.headwater.operations.trace.Trace.Cell;
import io.headwater.operations.trace.Trace.Edit;
import io.headwater.schematypes.Audit.Verdict;
import io.headwater.schematypes.Change;
import io.headwater.schematypes.Column;
import io.headwater.schematypes.Values;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Which values of a topic a trace shows. Every value that leaves a trace passes through here.
 *
 * @param ids of the columns that are shown; null for all
 */
record Sight(@Nullable Set<String> ids) {
    static final Sight ALL = new Sight(null);
    static final Sight NONE = new Sight(Set.of());

    private static final int LONGEST_VALUE = 1_000;
    private static final String HIDDEN = "***";

    /** A delete has only its key, and a mark nothing. */
    List<Cell> row(@Nullable Change change) {
        return change == null || !change.type().hasRow()
                ? List.of()
                : IntStream.range(0, change.row().length)
                        .mapToObj(index -> cell(change, index))
                        .toList();
    }

    /**
     * What differs between a row of this topic and what rules made of it.
     *
     * @param expressions by the name of the output's column
     */
    List<Edit> edits(Change input, Change output, Sight onOutput, Map<String, String> expressions) {
        List<Edit> edits = new ArrayList<>();
        for (int to = 0; to < output.row().length; to++) {
            Column column = output.schema().columns().get(to);
            int from = input.schema().indexOfId(column.id());
            Cell before = from < 0 ? null : cell(input, from);
            Cell after = onOutput.cell(output, to);
            boolean changed = from < 0 || !Objects.equals(text(input, from), text(output, to));
            if (before == null || changed || !before.column().equals(column.name())) {
                edits.add(new Edit(before, after, changed ? expressions.get(column.name()) : null));
            }
        }
        for (int from = 0; from < input.row().length; from++) {
            if (output.schema().indexOfId(input.schema().columns().get(from).id()) < 0) {
                edits.add(new Edit(cell(input, from), null, null));
            }
        }
        return edits;
    }

    /** Those of a record's verdicts that are wanted. What a fix replaced is shown only if its column is. */
    List<Verdict> verdicts(@Nullable Change change, Predicate<Verdict> wanted) {
        if (change == null || change.audit() == null) {
            return List.of();
        }
        return change.audit().verdicts().stream()
                .filter(wanted)
                .map(verdict -> {
                    Map<String, @Nullable String> replaced = new LinkedHashMap<>();
                    verdict.replaced().forEach((name, value) -> {
                        int index = change.schema().indexOfName(name);
                        boolean shown = ids == null
                                || (index >= 0
                                        && shows(change.schema().columns().get(index)));
                        replaced.put(name, shown ? value : HIDDEN);
                    });
                    return new Verdict(
                            verdict.service(), verdict.rule(), verdict.outcome(), verdict.reason(), replaced);
                })
                .toList();
    }

    private boolean shows(Column column) {
        return ids == null || ids.contains(column.id());
    }

    private Cell cell(Change change, int index) {
        Column column = change.schema().columns().get(index);
        if (!shows(column)) {
            return new Cell(column.name(), null, true, null);
        }
        String text = text(change, index);
        return text == null || text.codePointCount(0, text.length()) <= LONGEST_VALUE
                ? new Cell(column.name(), text, null, null)
                : new Cell(column.name(), text.substring(0, text.offsetByCodePoints(0, LONGEST_VALUE)), null, true);
    }

    private static @Nullable String text(Change change, int index) {
        Object value = change.row()[index];
        return value == null ? null : Values.text(value);
    }
}
