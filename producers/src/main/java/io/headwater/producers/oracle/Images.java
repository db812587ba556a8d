package io.headwater.producers.oracle;

import io.headwater.databases.oracle.RedoValues;
import io.headwater.databases.oracle.RedoValues.Literal;
import io.headwater.schematypes.Column;
import io.headwater.schematypes.TableSchema;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Turns the values of a {@link Redo} into rows of one schema. What the log does not say for sure is unavailable. */
final class Images {
    private static final Pattern NUMBERED = Pattern.compile("COL (\\d{1,4})");

    /** Columns that Oracle adds, such as those set unused. */
    private static final Pattern HIDDEN = Pattern.compile("SYS_.*|ORA_ARCHIVE_STATE");

    private final List<String> numbered;
    private final Map<String, Integer> indexes = new HashMap<>();
    private final List<Function<Literal, @Nullable Object>> readers = new ArrayList<>();

    Images(TableSchema schema, List<String> numbered, RedoValues values) {
        this.numbered = numbered;
        for (Column column : schema.columns()) {
            indexes.put(column.name(), readers.size());
            readers.add(values.reader(column));
        }
    }

    /** A row with one value in every column. */
    @Nullable
    Object[] filled(@Nullable Object value) {
        @Nullable Object[] row = new Object[readers.size()];
        Arrays.fill(row, value);
        return row;
    }

    /** Puts values into a row. Returns false if one is of a column that is not known. */
    boolean put(Map<String, Literal> values, boolean byNumber, @Nullable Object[] row) {
        for (Map.Entry<String, Literal> value : values.entrySet()) {
            String name = byNumber ? named(value.getKey()) : value.getKey();
            Integer index = indexes.get(name);
            if (index != null) {
                row[index] = readers.get(index).apply(value.getValue());
            } else if (!HIDDEN.matcher(name).matches()) {
                return false;
            }
        }
        return true;
    }

    private String named(String logged) {
        Matcher number = NUMBERED.matcher(logged);
        if (!number.matches()) {
            return logged;
        }
        int index = Integer.parseInt(number.group(1)) - 1;
        return index >= 0 && index < numbered.size() ? numbered.get(index) : "";
    }
}
