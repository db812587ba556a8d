package io.headwater.rules.service;

import java.nio.ByteBuffer;
import java.time.Instant;
import org.apache.kafka.common.header.Header;
import org.apache.kafka.common.header.Headers;
import org.jspecify.annotations.Nullable;

/**
 * The header that says when a rule service wrote a record, in milliseconds since the epoch. The record's own timestamp
 * stays that of its cause.
 */
public final class JudgedAt {
    private static final String HEADER = "headwater.judged";

    private JudgedAt() {}

    /** Takes the place of an earlier service's. */
    static void stamp(Headers headers, long millis) {
        headers.remove(HEADER)
                .add(HEADER, ByteBuffer.allocate(Long.BYTES).putLong(millis).array());
    }

    public static @Nullable Instant in(Headers headers) {
        Header header = headers.lastHeader(HEADER);
        byte[] value = header == null ? null : header.value();
        return value == null || value.length != Long.BYTES
                ? null
                : Instant.ofEpochMilli(ByteBuffer.wrap(value).getLong());
    }
}
