package io.headwater.feeds;

import java.io.ByteArrayOutputStream;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.EnumMap;
import java.util.Map;
import java.util.UUID;
import java.util.function.Supplier;
import org.eclipse.jetty.websocket.core.Frame;
import org.eclipse.jetty.websocket.core.OpCode;
import org.jspecify.annotations.Nullable;

/**
 * Frames one client's records: a message is a JSON array, and a record too large for one frame continues in the next.
 * Between frames it holds no buffer. For one thread at a time.
 */
final class Messages {
    /** A frame ends with the record that passes this size. */
    static final int FRAME_BYTES = 56 << 10;

    private static final ThreadLocal<ByteArrayOutputStream> BUFFERS =
            ThreadLocal.withInitial(() -> new ByteArrayOutputStream(2 * FRAME_BYTES));
    private static final byte[] BEFORE_POSITION = ascii(",\"pos\":\"");
    private static final byte[] AFTER_POSITION = ascii("\"}");
    private static final byte[] BEFORE_DATA = ascii("\",\"data\":");

    /** Empty without CloudEvents. */
    private final Map<Kind, byte[]> envelopes = new EnumMap<>(Kind.class);

    private @Nullable ByteArrayOutputStream buffer;
    private boolean inMessage;
    private boolean inRecord;
    private boolean continued;

    Messages(Feed feed) {
        for (Kind kind : feed.cloudevents() ? Kind.values() : new Kind[0]) {
            envelopes.put(
                    kind,
                    ascii("{\"specversion\":\"1.0\",\"type\":\"" + kind.eventType() + "\",\"source\":\"" + feed.path()
                            + "\",\"datacontenttype\":\"application/json\",\"id\":\""));
        }
    }

    /** Adds a whole record that stands for none in Kafka. */
    void add(Kind kind, byte[] record) {
        open(kind, () -> UUID.randomUUID().toString());
        write(record, 0, record.length);
        close();
    }

    /** Begins a record. */
    void open(Kind kind, Supplier<String> eventId) {
        buffer().write(inMessage ? ',' : '[');
        inMessage = true;
        inRecord = true;
        byte[] envelope = envelopes.get(kind);
        if (envelope != null) {
            buffer().writeBytes(envelope);
            buffer().writeBytes(ascii(eventId.get()));
            buffer().writeBytes(BEFORE_DATA);
        }
    }

    void write(byte[] bytes, int from, int length) {
        buffer().write(bytes, from, length);
    }

    /** Ends a record of which all but the closing brace has been written. */
    void closeAt(byte[] position) {
        buffer().writeBytes(BEFORE_POSITION);
        buffer().writeBytes(position);
        buffer().writeBytes(AFTER_POSITION);
        close();
    }

    boolean isFull() {
        return buffer != null && buffer.size() >= FRAME_BYTES;
    }

    boolean isWithinRecord() {
        return inRecord;
    }

    /** All since the last call, which has to come from the thread that wrote it; null if that is nothing. */
    @Nullable
    Frame take() {
        ByteArrayOutputStream bytes = buffer;
        if (bytes == null) {
            return null;
        }
        if (!inRecord) {
            bytes.write(']');
            inMessage = false;
        }
        Frame frame = new Frame(
                continued ? OpCode.CONTINUATION : OpCode.TEXT, !inRecord, ByteBuffer.wrap(bytes.toByteArray()));
        continued = inRecord;
        buffer = null;
        return frame;
    }

    private void close() {
        if (!envelopes.isEmpty()) {
            buffer().write('}');
        }
        inRecord = false;
    }

    private ByteArrayOutputStream buffer() {
        if (buffer == null) {
            buffer = BUFFERS.get();
            buffer.reset();
        }
        return buffer;
    }

    private static byte[] ascii(String text) {
        return text.getBytes(StandardCharsets.US_ASCII);
    }
}
