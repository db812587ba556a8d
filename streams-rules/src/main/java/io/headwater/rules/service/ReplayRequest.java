package io.headwater.rules.service;

import io.headwater.schematypes.HeadwaterException;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import org.apache.kafka.common.header.Header;
import org.apache.kafka.common.header.Headers;

/**
 * Asks a rule service to judge a record of its input again. It travels as the header of a copy of that record.
 *
 * @param offset the record's offset in the input
 * @param current the offset up to which no later record has replaced it; -1 if one has
 * @param key the row's key; empty if it has none
 */
record ReplayRequest(long offset, long current, String key) {
    static final String HEADER = "headwater.replay";

    private static final byte VERSION = 1;
    private static final int FIXED_BYTES = 1 + 2 * Long.BYTES;

    /** The topic for the requests to the service with this id. */
    static String topic(String serviceId) {
        return "_" + serviceId + ".replay";
    }

    /** Takes the request out of a record's headers. */
    static ReplayRequest takeFrom(Headers headers) {
        Header header = headers.lastHeader(HEADER);
        if (header == null || header.value().length < FIXED_BYTES || header.value()[0] != VERSION) {
            throw new HeadwaterException(
                    "Cannot replay a record: the request is not one of this version. Upgrade Headwater.");
        }
        headers.remove(HEADER);
        ByteBuffer bytes = ByteBuffer.wrap(header.value()).position(1);
        return new ReplayRequest(
                bytes.getLong(),
                bytes.getLong(),
                StandardCharsets.UTF_8.decode(bytes).toString());
    }

    byte[] bytes() {
        byte[] text = key.getBytes(StandardCharsets.UTF_8);
        return ByteBuffer.allocate(FIXED_BYTES + text.length)
                .put(VERSION)
                .putLong(offset)
                .putLong(current)
                .put(text)
                .array();
    }
}
