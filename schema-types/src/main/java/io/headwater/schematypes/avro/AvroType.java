package io.headwater.schematypes.avro;

import io.headwater.schematypes.ColumnType;
import java.io.IOException;
import org.apache.avro.Schema;
import org.apache.avro.io.Decoder;
import org.apache.avro.io.Encoder;

/** A column type, with how its values are read and written under one Avro schema. */
record AvroType(ColumnType type, Reader reader, Writer writer) {
    /** Writes a value that is not null. It throws an ArithmeticException rather than lose part of one. */
    interface Writer {
        void write(Object value, Encoder out) throws IOException;
    }

    interface Reader {
        Object read(Decoder in) throws IOException;
    }

    /** For a form that other writers use, and {@link AvroTypes#schema} never gives. */
    static AvroType readOnly(ColumnType type, Schema schema, Reader reader) {
        return new AvroType(type, reader, (value, out) -> {
            throw new IllegalStateException("Values are not written as " + schema);
        });
    }
}
