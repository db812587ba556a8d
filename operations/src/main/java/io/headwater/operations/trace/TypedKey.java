package io.headwater.operations.trace;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.headwater.rules.sql.Constants;
import io.headwater.schematypes.Column;
import io.headwater.schematypes.ColumnType;
import io.headwater.schematypes.TableSchema;
import io.headwater.wire.Keys;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** A key as someone typed it: {@code 42}, {@code 42, a}, {@code (42, 'a')}, {@code shop=a,id=42} or {@code [42,"a"]}. */
record TypedKey(String text) {
    private static final ObjectMapper JSON = new ObjectMapper()
            .enable(DeserializationFeature.USE_BIG_DECIMAL_FOR_FLOATS, DeserializationFeature.FAIL_ON_TRAILING_TOKENS);
    private static final Pattern QUOTED = Pattern.compile("'(?:[^']++|'')*+'|\"(?:[^\"]++|\"\")*+\"");
    private static final Pattern PART = Pattern.compile("\\G((?:[^,'\"=]*+=)?\\s*+(?:" + QUOTED + ")\\s*+|[^,]*+),");

    /**
     * The Kafka keys that it may stand for in a table, the likeliest first. There is more than one where a text may be
     * meant as it stands, with its quotes or brackets.
     *
     * @param names other names of the key's columns, such as those in a target table, in the table's order; may be empty
     */
    List<String> in(TableSchema table, List<String> names) {
        List<Column> columns = table.keyColumns();
        List<List<@Nullable String>> readings = new ArrayList<>();
        asJson().ifPresent(readings::add);
        List<String> parts = split(text.strip().replaceFirst("(?s)^[(\\[](.*)[)\\]]$", "$1"));
        byName(parts, table, names).ifPresent(readings::add);
        readings.add(parts.stream().<@Nullable String>map(TypedKey::unquoted).toList());
        readings.add(Arrays.<@Nullable String>asList(text));
        List<String> keys = readings.stream()
                .filter(values -> values.size() == columns.size())
                .flatMap(values -> canonical(table, values).stream())
                .distinct()
                .toList();
        if (keys.isEmpty()) {
            throw new BadTraceException("Cannot read " + text + " as a key of " + table.name() + ", which is "
                    + columns.stream()
                            .map(column -> column.name() + " " + column.type())
                            .collect(Collectors.joining(", ", "(", ")"))
                    + (columns.size() == 1
                            ? ". Give one such value."
                            : ". Give " + columns.size() + " values between commas, in that order or as name=value."));
        }
        return keys;
    }

    private Optional<List<@Nullable String>> asJson() {
        try {
            JsonNode array = JSON.readTree(text);
            return array.isArray() && array.valueStream().allMatch(JsonNode::isValueNode)
                    ? Optional.of(array.valueStream()
                            .<@Nullable String>map(value -> value.isNull() ? null : value.asText())
                            .toList())
                    : Optional.empty();
        } catch (JsonProcessingException e) {
            return Optional.empty();
        }
    }

    private static List<String> split(String list) {
        List<String> parts = new ArrayList<>();
        for (Matcher part = PART.matcher(list + ","); part.find(); ) {
            parts.add(part.group(1).strip());
        }
        return parts;
    }

    private static Optional<List<@Nullable String>> byName(List<String> parts, TableSchema table, List<String> names) {
        List<Column> inTableOrder =
                table.columns().stream().filter(table::isKey).toList();
        List<@Nullable String> values = new ArrayList<>();
        for (Column column : table.keyColumns()) {
            String other = names.size() == inTableOrder.size() ? names.get(inTableOrder.indexOf(column)) : null;
            parts.stream()
                    .map(part -> part.split("\\s*=\\s*", 2))
                    .filter(pair -> pair.length == 2
                            && (pair[0].equalsIgnoreCase(column.name()) || pair[0].equalsIgnoreCase(other)))
                    .findFirst()
                    .ifPresent(pair -> values.add(unquoted(pair[1])));
        }
        return values.size() == parts.size() ? Optional.of(values) : Optional.empty();
    }

    private static String unquoted(String part) {
        if (!QUOTED.matcher(part).matches()) {
            return part;
        }
        String quote = part.substring(0, 1);
        return part.substring(1, part.length() - 1).replace(quote + quote, quote);
    }

    private static Optional<String> canonical(TableSchema table, List<@Nullable String> values) {
        @Nullable Object[] row = new Object[table.columns().size()];
        int[] indexes = table.keyIndexes();
        for (int i = 0; i < indexes.length; i++) {
            String value = values.get(i);
            if (value != null) {
                ColumnType type = table.columns().get(indexes[i]).type();
                Optional<Object> read = Constants.read(
                        type, type instanceof ColumnType.Binary ? "\\x" + value.replaceFirst("^[0\\\\]x", "") : value);
                if (read.isEmpty()) {
                    return Optional.empty();
                }
                row[indexes[i]] = read.get();
            }
        }
        return Optional.of(new Keys(table).text(row));
    }
}
