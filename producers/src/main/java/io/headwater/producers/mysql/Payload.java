package io.headwater.producers.mysql;

import com.github.luben.zstd.ZstdInputStreamNoFinalizer;
import com.github.shyiko.mysql.binlog.event.deserialization.TransactionPayloadEventDataDeserializer;
import com.github.shyiko.mysql.binlog.io.ByteArrayInputStream;
import io.headwater.schematypes.HeadwaterException;
import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import org.jspecify.annotations.Nullable;

/**
 * The events of a transaction that MySQL has compressed, unpacked one at a time. The library's own reader of payloads
 * holds all their rows at once, and decodes them without their tables' definitions.
 */
final class Payload implements AutoCloseable {
    private static final int ZSTD = 0;

    private final Events reader = new Events();
    private final ByteArrayInputStream events;

    Payload(Event payload) {
        InputStream bytes = new java.io.ByteArrayInputStream(payload.bytes());
        ByteArrayInputStream fields = new ByteArrayInputStream(bytes);
        try {
            int compression = ZSTD;
            for (int field = fields.readPackedInteger(); field != 0; field = fields.readPackedInteger()) {
                byte[] value = fields.read(fields.readPackedInteger());
                if (field == TransactionPayloadEventDataDeserializer.OTW_PAYLOAD_COMPRESSION_TYPE_FIELD) {
                    compression = value[0];
                }
            }
            events = new ByteArrayInputStream(
                    compression == ZSTD ? new BufferedInputStream(new ZstdInputStreamNoFinalizer(bytes)) : bytes);
        } catch (IOException e) {
            throw damaged(e);
        }
    }

    /** Null after the last. */
    @Nullable
    Event next() {
        try {
            var event = reader.nextEvent(events);
            return event == null ? null : reader.verified(event);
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
