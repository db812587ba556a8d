package io.headwater.schematypes.avro;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import io.headwater.schematypes.HeadwaterException;
import io.headwater.schematypes.Values;
import java.io.IOException;
import java.io.StringWriter;
import java.math.BigDecimal;
import java.util.IdentityHashMap;
import java.util.Map;
import org.apache.avro.Schema;
import org.apache.avro.Schema.Field;
import org.apache.avro.io.Decoder;

/**
 * Reads the records, arrays, maps and unions of other people's schemas as plain JSON: a union is its value, with no
 * wrapper, and a logical type is spelled as {@link Values#text} spells it.
 */
final class NestedJson {
    private static final int DEEPEST = 200;
    private static final int DEEPEST_SCHEMA = 1000;

    /** An array of nulls takes no bytes in a record, so the size of a record does not bound that of its JSON. */
    private static final int LONGEST = 32 << 20;

    private static final JsonFactory JSON = new JsonFactory();

    private final Map<Schema, AvroType.Reader> leaves = new IdentityHashMap<>();
    private final Map<Schema, Boolean> visited = new IdentityHashMap<>();

    private NestedJson(Schema schema) {
        compile(schema, 0);
    }

    static boolean isNested(Schema schema) {
        return switch (schema.getType()) {
            case RECORD, ARRAY, MAP, UNION, NULL -> true;
            default -> false;
        };
    }

    static AvroType.Reader reader(Schema schema) {
        NestedJson nested = new NestedJson(schema);
        return in -> {
            StringWriter text = new StringWriter();
            try (JsonGenerator out = JSON.createGenerator(text)) {
                nested.copy(schema, in, out, text.getBuffer());
            }
            return text.toString();
        };
    }

    /** A record may contain itself. */
    private void compile(Schema schema, int depth) {
        // Types that name one another can go deeper than the text of their schema does.
        if (depth > DEEPEST_SCHEMA) {
            throw new HeadwaterException("its schema is nested deeper than " + DEEPEST_SCHEMA + " levels");
        }
        if (visited.put(schema, true) != null) {
            return;
        }
        switch (schema.getType()) {
            case RECORD -> schema.getFields().forEach(field -> compile(field.schema(), depth + 1));
            case ARRAY -> compile(schema.getElementType(), depth + 1);
            case MAP -> compile(schema.getValueType(), depth + 1);
            case UNION -> schema.getTypes().forEach(branch -> compile(branch, depth + 1));
            case NULL -> {}
            default -> leaves.put(schema, AvroTypes.of(schema).reader());
        }
    }

    private void copy(Schema schema, Decoder in, JsonGenerator out, CharSequence written) throws IOException {
        if (out.getOutputContext().getNestingDepth() > DEEPEST || written.length() > LONGEST) {
            throw new HeadwaterException("a value is nested deeper than " + DEEPEST + " levels, or has more than "
                    + (LONGEST >> 20) + " Mi characters as JSON");
        }
        AvroType.Reader leaf = leaves.get(schema);
        if (leaf != null) {
            write(leaf.read(in), out);
            return;
        }
        switch (schema.getType()) {
            case RECORD -> {
                out.writeStartObject();
                for (Field field : schema.getFields()) {
                    out.writeFieldName(field.name());
                    copy(field.schema(), in, out, written);
                }
                out.writeEndObject();
            }
            case ARRAY -> {
                out.writeStartArray();
                for (long block = in.readArrayStart(); block > 0; block = in.arrayNext()) {
                    for (long i = 0; i < block; i++) {
                        copy(schema.getElementType(), in, out, written);
                    }
                }
                out.writeEndArray();
            }
            case MAP -> {
                out.writeStartObject();
                for (long block = in.readMapStart(); block > 0; block = in.mapNext()) {
                    for (long i = 0; i < block; i++) {
                        out.writeFieldName(in.readString());
                        copy(schema.getValueType(), in, out, written);
                    }
                }
                out.writeEndObject();
            }
            case UNION -> copy(schema.getTypes().get(in.readIndex()), in, out, written);
            default -> out.writeNull();
        }
    }

    /** JSON has no number for NaN and the infinities, so Jackson writes those as strings. */
    private static void write(Object value, JsonGenerator out) throws IOException {
        if (value instanceof Boolean truth) {
            out.writeBoolean(truth);
        } else if (value instanceof Double number) {
            out.writeNumber(number);
        } else if (value instanceof Float number) {
            out.writeNumber(number);
        } else if (value instanceof Long || value instanceof BigDecimal) {
            out.writeNumber(Values.text(value));
        } else {
            out.writeString(Values.text(value));
        }
    }
}
