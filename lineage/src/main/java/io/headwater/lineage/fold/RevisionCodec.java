package io.headwater.lineage.fold;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.dataformat.smile.SmileGenerator;
import com.fasterxml.jackson.dataformat.smile.databind.SmileMapper;
import io.headwater.lineage.event.Event;
import io.headwater.lineage.event.EventReader;
import io.headwater.lineage.event.Occasion;
import io.headwater.lineage.event.Revision;
import io.headwater.lineage.event.Statement;
import io.headwater.metadata.MetadataTopics;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.util.UUID;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Revisions as records: a version byte, the statement's 16-byte hash, the length of the occasion, the occasion, and
 * the statement unless an earlier record had it. The last two are Smile, which is JSON in binary.
 */
public final class RevisionCodec {
    private static final byte VERSION = 1;
    private static final int HEADER_BYTES = 1 + 16 + 4;
    private static final ObjectMapper SMILE = SmileMapper.builder()
            .enable(SmileGenerator.Feature.CHECK_SHARED_STRING_VALUES)
            .disable(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES)
            .defaultPropertyInclusion(
                    JsonInclude.Value.construct(JsonInclude.Include.NON_NULL, JsonInclude.Include.ALWAYS))
            .build();

    /** A revision beside its stored parts. */
    public record Encoded(Revision revision, byte[] occasion, byte[] statement) {
        public byte[] record(boolean withStatement) {
            ByteBuffer record = ByteBuffer.allocate(
                            HEADER_BYTES + occasion.length + (withStatement ? statement.length : 0))
                    .put(VERSION)
                    .putLong(revision.hash().getMostSignificantBits())
                    .putLong(revision.hash().getLeastSignificantBits())
                    .putInt(occasion.length)
                    .put(occasion);
            return (withStatement ? record.put(statement) : record).array();
        }
    }

    private RevisionCodec() {}

    /** Throws {@link io.headwater.lineage.event.MalformedEventException} if the record would be too large. */
    public static Encoded encode(Event event) {
        try {
            byte[] occasion = SMILE.writeValueAsBytes(event.occasion());
            byte[] statement = SMILE.writeValueAsBytes(event.statement());
            if (occasion.length + statement.length > MetadataTopics.MAX_EVENT_BYTES) {
                throw EventReader.tooLarge();
            }
            return new Encoded(
                    new Revision(event.occasion(), UUID.nameUUIDFromBytes(statement), event.statement()),
                    occasion,
                    statement);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /**
     * Returns null for a record whose statement is neither in it nor known. That takes a failed write, after which the
     * fold repeats both.
     *
     * @throws IOException if the record is damaged, or in the format of a newer release
     */
    public static @Nullable Revision decode(byte[] record, Function<UUID, @Nullable Statement> known)
            throws IOException {
        if (record.length > 0 && record[0] > VERSION) {
            throw new IOException("it is in format " + record[0] + ", and this release reads format " + VERSION);
        }
        ByteBuffer header = ByteBuffer.wrap(record);
        int length = record.length < HEADER_BYTES || record[0] != VERSION ? -1 : header.getInt(HEADER_BYTES - 4);
        if (length < 0 || length > record.length - HEADER_BYTES) {
            throw new IOException("it is not a revision");
        }
        UUID hash = new UUID(header.getLong(1), header.getLong(9));
        int start = HEADER_BYTES + length;
        Statement statement = known.apply(hash);
        if (statement == null && start < record.length) {
            statement = SMILE.readValue(record, start, record.length - start, Statement.class);
        }
        return statement == null
                ? null
                : new Revision(SMILE.readValue(record, HEADER_BYTES, length, Occasion.class), hash, statement);
    }
}
