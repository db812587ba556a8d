package io.headwater.schematypes.avro;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.headwater.schematypes.Change;
import io.headwater.schematypes.Column;
import io.headwater.schematypes.ColumnType;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.stream.Stream;
import org.apache.avro.Schema;
import org.apache.avro.generic.GenericDatumReader;
import org.apache.avro.generic.GenericDatumWriter;
import org.apache.avro.io.DecoderFactory;
import org.apache.avro.io.EncoderFactory;
import org.junit.jupiter.api.Test;

class NestedJsonTest {
    @Test
    void aSchemaOfMoreThanAThousandLevelsIsRefused() {
        Schema deep = Stream.iterate(Schema.create(Schema.Type.INT), Schema::createArray)
                .skip(1_001)
                .findFirst()
                .orElseThrow();

        assertThatThrownBy(() -> NestedJson.reader(deep)).hasMessageContaining("deeper than 1000 levels");
    }

    @Test
    void nestedValuesArePlainJsonAndLogicalTypesKeepTheirMeaning() throws IOException {
        Change change = read("""
                {"name": "nothing", "type": "null"},
                {"name": "either", "type": ["int", "null", "string"]},
                {"name": "neither", "type": ["int", "null", "string"]},
                {"name": "parts", "type": {"type": "map", "values": ["double", {"type": "int", "logicalType": "date"},
                  {"type": "bytes", "logicalType": "decimal", "precision": 4, "scale": 2}]}}""", """
                "nothing": null, "either": {"string": "x"}, "neither": null, "parts": {"price": {"bytes": "d"}}""");
        assertThat(change.schema().columns()).extracting(Column::type).containsOnly(ColumnType.JSON);
        assertThat(change.row()).containsExactly(null, "\"x\"", null, "{\"price\":1.00}");
    }

    @Test
    void aRecordMayContainItselfToAStatedDepth() throws IOException {
        String next = "{\"name\": \"next\", \"type\": [\"null\", \"R\"]}";
        assertThat(read(next, chain(2)).row()).containsExactly("{\"next\":{\"next\":null}}");
        assertThatThrownBy(() -> read(next, chain(202))).hasMessageContaining("deeper than 200 levels");
    }

    private static String chain(int length) {
        return "\"next\": {\"R\": {".repeat(length) + "\"next\": null" + "}}".repeat(length);
    }

    private static Change read(String fields, String values) throws IOException {
        Schema schema =
                new Schema.Parser().parse("{\"type\": \"record\", \"name\": \"R\", \"fields\": [" + fields + "]}");
        Object datum = new GenericDatumReader<>(schema)
                .read(null, DecoderFactory.get().jsonDecoder(schema, "{" + values + "}"));
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        new GenericDatumWriter<>(schema).write(datum, EncoderFactory.get().directBinaryEncoder(bytes, null));
        return new ChangeReader(schema).read(DecoderFactory.get().binaryDecoder(bytes.toByteArray(), null));
    }
}
