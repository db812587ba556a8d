package io.headwater.app.rules;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.StreamReadFeature;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.cfg.JsonNodeFeature;
import com.fasterxml.jackson.databind.json.JsonMapper;
import io.headwater.app.pipeline.BadFileException;
import io.headwater.rules.sql.Expression;
import io.headwater.rules.sql.ExpressionException;
import io.headwater.rules.sql.ValueException;
import io.headwater.schematypes.Change;
import io.headwater.schematypes.ChangeType;
import io.headwater.schematypes.Column;
import io.headwater.schematypes.ColumnType;
import io.headwater.schematypes.Origin;
import io.headwater.schematypes.TableSchema;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Rows that a user wrote as JSON Lines: one object a line, with {@code __change_type} and {@code __before} if wanted. */
final class Sample {
    static final int MAX_BYTES = 16 << 20;

    private static final String TYPE = "__change_type";
    private static final String BEFORE = "__before";
    private static final ObjectMapper JSON = JsonMapper.builder()
            .enable(DeserializationFeature.USE_BIG_DECIMAL_FOR_FLOATS, DeserializationFeature.FAIL_ON_TRAILING_TOKENS)
            .enable(StreamReadFeature.STRICT_DUPLICATE_DETECTION)
            .disable(JsonNodeFeature.STRIP_TRAILING_BIGDECIMAL_ZEROES)
            .build();

    /** What text is taken for where no schema is known, by the form that all its values have. */
    private static final Map<String, ColumnType> FORMS = Map.of(
            "\\d{4}-\\d\\d-\\d\\d", ColumnType.DATE,
            "\\d{4}-\\d\\d-\\d\\d[ T][\\d:.]+", new ColumnType.Timestamp(9),
            "\\d{4}-\\d\\d-\\d\\d[ T][\\d:.]+(Z|[+-][\\d:]+)", new ColumnType.Moment(9));

    private final String file;
    private final Map<Integer, JsonNode> lines = new LinkedHashMap<>();

    /** Takes what messages call the text. */
    Sample(String file, String text) {
        this.file = file;
        List<String> all = text.replaceFirst("^\uFEFF", "").lines().toList();
        for (int line = 1; line <= all.size(); line++) {
            if (!all.get(line - 1).isBlank()) {
                lines.put(line, parse(all.get(line - 1), line));
            }
        }
    }

    static Sample read(Path file) {
        try {
            if (Files.size(file) > MAX_BYTES) {
                throw new BadFileException(file + ": larger than 16 MiB. Take fewer lines.");
            }
            return new Sample(file.toString(), Files.readString(file));
        } catch (IOException e) {
            throw new BadFileException(
                    file + (e instanceof NoSuchFileException ? ": no such file." : ": cannot be read as UTF-8 text."));
        }
    }

    /** The schema that the values suggest. */
    TableSchema guess(String table) {
        Map<String, List<JsonNode>> values = new LinkedHashMap<>();
        lines.values()
                .forEach(row -> row.properties()
                        .forEach(field -> values.computeIfAbsent(field.getKey(), name -> new ArrayList<>())
                                .add(field.getValue())));
        values.keySet().removeAll(Set.of(TYPE, BEFORE));
        return TableSchema.of(
                table,
                0,
                values.entrySet().stream()
                        .map(column -> Column.of(
                                column.getKey(),
                                guess(column.getValue().stream()
                                        .filter(value -> !value.isNull())
                                        .toList())))
                        .toArray(Column[]::new));
    }

    /** A column that a line does not name is NULL. */
    List<Change> changes(TableSchema schema) {
        List<Change> changes = new ArrayList<>();
        lines.forEach((line, object) -> {
            String code = object.path(TYPE).asText("I").toUpperCase(Locale.ROOT);
            if (!code.matches("[IUDA]")) {
                throw mistake(line, TYPE + " is I, U, D or A.");
            }
            JsonNode before = object.path(BEFORE);
            changes.add(new Change(
                    ChangeType.ofCode(code),
                    schema,
                    row(object, schema, line),
                    before.isObject() ? row(before, schema, line) : null,
                    Origin.UNKNOWN,
                    null));
        });
        return changes;
    }

    private static ColumnType guess(List<JsonNode> values) {
        if (values.isEmpty()) {
            return ColumnType.TEXT;
        } else if (values.stream().allMatch(JsonNode::isNumber)) {
            return values.stream().allMatch(value -> value.isInt() || value.isLong())
                    ? ColumnType.BIGINT
                    : ColumnType.NUMERIC;
        } else if (values.stream().allMatch(JsonNode::isBoolean)) {
            return ColumnType.BOOLEAN;
        } else if (values.stream().anyMatch(JsonNode::isContainerNode)) {
            return ColumnType.JSON;
        }
        return FORMS.entrySet().stream()
                .filter(form -> values.stream().allMatch(value -> value.asText().matches(form.getKey())))
                .map(Map.Entry::getValue)
                .findFirst()
                .orElse(ColumnType.TEXT);
    }

    private JsonNode parse(String text, int line) {
        try {
            JsonNode object = JSON.readTree(text);
            if (object.isObject()) {
                return object;
            }
        } catch (JsonProcessingException e) {
            throw mistake(
                    line,
                    "not valid JSON"
                            + (e.getLocation() == null
                                    ? ""
                                    : " at character " + e.getLocation().getColumnNr())
                            + ". Write one whole object on each line, and each name once.");
        }
        throw mistake(line, "expected an object, such as {\"id\": 1}. Write one on each line.");
    }

    private @Nullable Object[] row(JsonNode object, TableSchema schema, int line) {
        List<String> names = schema.columns().stream().map(Column::name).toList();
        @Nullable Object[] row = new Object[names.size()];
        for (Map.Entry<String, JsonNode> field : object.properties()) {
            if (field.getKey().equals(TYPE) || field.getKey().equals(BEFORE)) {
                continue;
            }
            try {
                int index = names.indexOf(Expression.resolve(field.getKey(), false, names));
                ColumnType type = schema.columns().get(index).type();
                JsonNode value = field.getValue();
                row[index] = value.isNull()
                        ? null
                        : Expression.parse(value.isTextual() ? value.asText() : value.toString(), type);
            } catch (ExpressionException e) {
                throw mistake(line, String.valueOf(e.getMessage()));
            } catch (ValueException e) {
                throw mistake(line, field.getKey() + ": " + e.getMessage() + ".");
            }
        }
        return row;
    }

    private BadFileException mistake(int line, String causeAndCure) {
        return new BadFileException(file + ":" + line + ": " + causeAndCure);
    }
}
