package io.headwater.databases.postgres;

import java.nio.ByteBuffer;
import java.sql.SQLException;
import org.postgresql.copy.CopyIn;

/** Bytes on their way into a binary COPY. Each method but {@link #row} writes one field. */
public final class CopyBuffer {
    private static final int FLUSH_AT = 64 << 10;
    private static final byte[] HEADER = {'P', 'G', 'C', 'O', 'P', 'Y', '\n', -1, '\r', '\n', 0, 0, 0, 0, 0, 0, 0, 0, 0
    };

    static final int HEADER_LENGTH = HEADER.length;

    private final CopyIn copy;
    private ByteBuffer bytes = ByteBuffer.allocate(2 * FLUSH_AT).put(HEADER);

    CopyBuffer(CopyIn copy) {
        this.copy = copy;
    }

    void row(int fields) throws SQLException {
        if (bytes.position() >= FLUSH_AT) {
            flush();
        }
        room(2).putShort((short) fields);
    }

    void absent() {
        room(4).putInt(-1);
    }

    /** Begins a field of this length, which the caller then puts into the returned buffer. */
    ByteBuffer field(int length) {
        return room(4 + length).putInt(length);
    }

    void field(byte[] value) {
        field(value.length).put(value);
    }

    void end() throws SQLException {
        row(-1);
        flush();
        copy.endCopy();
    }

    private void flush() throws SQLException {
        copy.writeToCopy(bytes.array(), bytes.arrayOffset(), bytes.position());
        bytes.clear();
    }

    private ByteBuffer room(int length) {
        if (bytes.remaining() < length) {
            bytes = ByteBuffer.allocate(bytes.position() + length + FLUSH_AT).put(bytes.flip());
        }
        return bytes;
    }
}
