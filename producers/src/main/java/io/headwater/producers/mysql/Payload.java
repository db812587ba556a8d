package io.headwater.producers.mysql;

import com.github.luben.zstd.ZstdInputStreamNoFinalizer;
import io.headwater.schematypes.HeadwaterException;
import java.io.BufferedInputStream;
import java.io.ByteArrayInputStream;
import java.io.DataInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** The events of a transaction that MySQL has compressed, unpacked one at a time. */
final class Payload implements AutoCloseable {
    private static final int COMPRESSION_FIELD = 2;
    private static final int ZSTD = 0;

    private final DataInputStream events;

    Payload(ByteBuffer body) {
        long compression = ZSTD;
        for (long field = Bytes.packed(body); field != 0; field = Bytes.packed(body)) {
            ByteBuffer value = Bytes.wrap(Bytes.take(body, (int) Bytes.packed(body)));
            compression = field == COMPRESSION_FIELD ? Bytes.packed(value) : compression;
        }
        InputStream in = new ByteArrayInputStream(body.array(), body.arrayOffset() + body.position(), body.remaining());
        try {
            events = new DataInputStream(
                    compression == ZSTD ? new BufferedInputStream(new ZstdInputStreamNoFinalizer(in)) : in);
        } catch (IOException e) {
            throw damaged(e);
        }
    }

    /** Null after the last. */
    @Nullable
    Event next() {
        try {
            byte[] header = events.readNBytes(Event.HEADER);
            if (header.length == 0) {
                return null;
            }
            byte[] event = Arrays.copyOf(header, Bytes.wrap(header).getInt(Event.SIZE_AT));
            events.readFully(event, Event.HEADER, event.length - Event.HEADER);
            return Event.parse(event, 0, event.length);
        } catch (IOException e) {
            throw damaged(e);
        }
    }

    @Override
    public void close() {
        try {
            events.close();
        } catch (IOException e) {
            throw damaged(e);
        }
    }

    private static HeadwaterException damaged(IOException cause) {
        return new HeadwaterException("Cannot unpack a transaction of the binlog: " + cause.getMessage() + ".", cause);
    }
}
