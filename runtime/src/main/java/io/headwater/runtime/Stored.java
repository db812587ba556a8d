package io.headwater.runtime;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.databind.DeserializationContext;
import com.fasterxml.jackson.databind.JsonDeserializer;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.JsonSerializer;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.SerializerProvider;
import com.fasterxml.jackson.databind.module.SimpleModule;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.headwater.schematypes.HeadwaterException;
import io.headwater.schematypes.TableSchema;
import io.headwater.schematypes.avro.AvroSchemas;
import java.io.IOException;
import org.apache.avro.Schema;

/**
 * A service's stored state as JSON: a record's components, and the version of the format. Users keep these, so the names
 * of the components are part of the format. A table schema is stored as its Avro schema.
 */
public final class Stored {
    private static final int VERSION = 1;
    private static final String FORMAT = "format";
    private static final ObjectMapper JSON = new ObjectMapper()
            .registerModule(new SimpleModule()
                    .addSerializer(TableSchema.class, new SchemaWriter())
                    .addDeserializer(TableSchema.class, new SchemaReader()));

    private Stored() {}

    public static String write(Record state) {
        return JSON.createObjectNode().put(FORMAT, VERSION).setAll(tree(state)).toString();
    }

    /** Reads what {@link #write} gave; {@code where} says in errors where that was kept. */
    public static <T extends Record> T read(String text, Class<T> type, String where) {
        try {
            if (!(JSON.readTree(text) instanceof ObjectNode tree)) {
                throw new IOException("not an object");
            }
            JsonNode format = tree.remove(FORMAT);
            if (format == null || format.asInt() != VERSION) {
                throw new HeadwaterException(
                        "Cannot read " + where + ": it has format " + format + ". Upgrade Headwater.");
            }
            return JSON.treeToValue(tree, type);
        } catch (IOException | IllegalArgumentException e) {
            throw new HeadwaterException("Cannot read " + where + ": it is not as Headwater wrote it. Restore it.", e);
        }
    }

    /** For a part of a state whose type only its owner knows. */
    public static ObjectNode tree(Record part) {
        return JSON.valueToTree(part);
    }

    public static <T extends Record> T fromTree(JsonNode tree, Class<T> type) {
        return JSON.convertValue(tree, type);
    }

    private static final class SchemaWriter extends JsonSerializer<TableSchema> {
        @Override
        public void serialize(TableSchema schema, JsonGenerator out, SerializerProvider provider) throws IOException {
            out.writeString(AvroSchemas.toAvro(schema).toString());
        }
    }

    private static final class SchemaReader extends JsonDeserializer<TableSchema> {
        @Override
        public TableSchema deserialize(JsonParser in, DeserializationContext context) throws IOException {
            return AvroSchemas.fromAvro(new Schema.Parser().parse(in.getText()));
        }
    }
}
