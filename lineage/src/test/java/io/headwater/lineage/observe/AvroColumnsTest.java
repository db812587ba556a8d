package io.headwater.lineage.observe;

import static org.assertj.core.api.Assertions.assertThat;

import org.apache.avro.Schema;
import org.apache.avro.SchemaBuilder;
import org.junit.jupiter.api.Test;

class AvroColumnsTest {
    @Test
    void listsNestedFieldsAndStopsAtRecursion() {
        Schema schema = new Schema.Parser().parse("""
                {"type": "record", "name": "Order", "fields": [
                  {"name": "total", "type": {"type": "bytes", "logicalType": "decimal", "precision": 10, "scale": 2}},
                  {"name": "lines", "type": {"type": "array", "items": {"type": "record", "name": "Line", "fields": [
                    {"name": "sku", "type": ["null", {"type": "string", "logicalType": "VARCHAR", "length": 8}]}]}}},
                  {"name": "parent", "type": ["null", "Order"]}]}
                """);

        assertThat(AvroColumns.of(schema))
                .extracting(column -> column.name() + " " + column.type() + (column.nullable() ? "?" : ""))
                .containsExactly(
                        "total decimal(10,2)", "lines array<record>", "lines.sku VARCHAR(8)?", "parent record?");
    }

    @Test
    void endsOnASchemaWithABillionPaths() {
        Schema schema = Schema.create(Schema.Type.INT);
        for (int level = 0; level < 30; level++) {
            schema = SchemaBuilder.record("R" + level)
                    .fields()
                    .name("a")
                    .type(schema)
                    .noDefault()
                    .name("b")
                    .type(schema)
                    .noDefault()
                    .endRecord();
        }

        assertThat(AvroColumns.of(schema)).hasSizeBetween(10_000, 10_100);
    }
}
