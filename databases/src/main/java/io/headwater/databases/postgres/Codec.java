package io.headwater.databases.postgres;

import java.nio.ByteBuffer;

/** One type's values in PostgreSQL's binary form, which COPY and pgoutput share. */
public interface Codec {
    /** Reads the value that takes {@code length} bytes from {@code offset}. The buffer has an array. */
    Object read(ByteBuffer bytes, int offset, int length);

    /**
     * Writes a value that is not null, after its length.
     *
     * @throws IllegalArgumentException saying why, if the type cannot hold the value exactly
     */
    void write(Object value, CopyBuffer out);
}
