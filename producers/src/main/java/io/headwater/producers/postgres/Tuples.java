package io.headwater.producers.postgres;

import io.headwater.databases.postgres.Codec;
import io.headwater.databases.postgres.Codecs;
import io.headwater.databases.postgres.TextForms;
import io.headwater.schematypes.Column;
import io.headwater.schematypes.ColumnType;
import io.headwater.schematypes.Special;
import io.headwater.schematypes.TableSchema;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Reads pgoutput's tuples as rows of one schema. What the log leaves out is {@link Special#UNAVAILABLE}. */
final class Tuples {
    /** A value came in a binary form that only the server can read. */
    static final class TextNeeded extends RuntimeException {
        private static final long serialVersionUID = 1L;

        TextNeeded(Column column) {
            super("The column " + column.name() + " has a type for which the log has to be read as text.");
        }
    }

    private final List<Column> columns;
    private final Codec[] codecs;
    private final List<Function<String, Object>> parsers;
    private final boolean[] textOnly;
    private final Map<Integer, Set<String>> labels = new HashMap<>();
    private final int[] logged;
    private final @Nullable Object[] blank;

    Tuples(TableSchema schema, List<String> generated) {
        columns = schema.columns();
        codecs = Codecs.of(columns);
        parsers = columns.stream().map(TextForms::parser).toList();
        textOnly = new boolean[codecs.length];
        for (int i = 0; i < codecs.length; i++) {
            ColumnType type = columns.get(i).type();
            textOnly[i] = TextForms.needed(columns.get(i).typeText());
            if ((type instanceof ColumnType.Array array ? array.element() : type) instanceof ColumnType.Choice choice) {
                labels.put(i, Set.copyOf(choice.labels()));
            }
        }
        logged = IntStream.range(0, codecs.length)
                .filter(i -> !generated.contains(schema.columns().get(i).id()))
                .toArray();
        blank = schema.columns().stream()
                .map(column -> generated.contains(column.id()) ? Special.UNAVAILABLE : null)
                .toArray();
    }

    @Nullable
    Object[] read(ByteBuffer message) {
        if (message.getShort() != logged.length) {
            throw new IllegalStateException("A row in the log does not have the columns that were announced for it");
        }
        @Nullable Object[] row = blank.clone();
        for (int index : logged) {
            byte kind = message.get();
            if (kind == 'b' || kind == 't') {
                int length = message.getInt();
                int at = message.position();
                if (kind == 'b' && textOnly[index]) {
                    throw new TextNeeded(columns.get(index));
                }
                row[index] = kind == 'b'
                        ? codecs[index].read(message, at, length)
                        : parsers.get(index)
                                .apply(new String(
                                        message.array(), message.arrayOffset() + at, length, StandardCharsets.UTF_8));
                message.position(at + length);
            } else if (kind == 'u') {
                row[index] = Special.UNAVAILABLE;
            } else if (kind != 'n') {
                throw new IllegalStateException("A value in the log is of the unknown kind " + (char) kind);
            }
        }
        return row;
    }

    /** A label in the row that its enum lacks in this schema. The log does not announce that an enum has changed. */
    @Nullable
    String unknownLabel(@Nullable Object @Nullable [] row) {
        if (row == null || labels.isEmpty()) {
            return null;
        }
        for (Map.Entry<Integer, Set<String>> column : labels.entrySet()) {
            if (row[column.getKey()] instanceof String value) {
                boolean array = columns.get(column.getKey()).type() instanceof ColumnType.Array;
                for (String label : array ? TextForms.strings(value) : List.of(value)) {
                    if (!column.getValue().contains(label)) {
                        return label;
                    }
                }
            }
        }
        return null;
    }
}
