package io.headwater.producers.mysql;

import io.headwater.schematypes.HeadwaterException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.util.zip.DataFormatException;
import java.util.zip.Inflater;

/** The binlog's ways to spell numbers and names. Each method reads on from the buffer's position. */
final class Bytes {
    private Bytes() {}

    static ByteBuffer wrap(byte[] bytes) {
        return ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN);
    }

    /** Unsigned, with the lowest byte first. */
    static long little(ByteBuffer in, int width) {
        long value = 0;
        for (int i = 0; i < width; i++) {
            value |= (in.get() & 0xffL) << (8 * i);
        }
        return value;
    }

    /** Unsigned, with the highest byte first. */
    static long big(ByteBuffer in, int width) {
        long value = 0;
        for (int i = 0; i < width; i++) {
            value = value << 8 | (in.get() & 0xff);
        }
        return value;
    }

    /** A number whose first byte tells its width. */
    static long packed(ByteBuffer in) {
        int first = in.get() & 0xff;
        return first < 252 ? first : little(in, first == 252 ? 2 : first == 253 ? 3 : 8);
    }

    static byte[] take(ByteBuffer in, int length) {
        byte[] bytes = new byte[length];
        in.get(bytes);
        return bytes;
    }

    static void skip(ByteBuffer in, int length) {
        in.position(in.position() + length);
    }

    static String text(ByteBuffer in, int length) {
        String text = new String(in.array(), in.arrayOffset() + in.position(), length, StandardCharsets.UTF_8);
        skip(in, length);
        return text;
    }

    /** Unpacks what MariaDB has compressed, be it a part of an event or a column's value. */
    static ByteBuffer inflate(ByteBuffer in) {
        int header = in.get();
        byte[] plain = new byte[(int) big(in, header & 7)];
        Inflater inflater = new Inflater((header & 8) != 0);
        try {
            inflater.setInput(in);
            if (inflater.inflate(plain) != plain.length) {
                throw new DataFormatException("it is too short");
            }
            return wrap(plain);
        } catch (DataFormatException e) {
            throw new HeadwaterException("Cannot unpack a part of the binlog: " + e.getMessage() + ".", e);
        } finally {
            inflater.end();
        }
    }
}
