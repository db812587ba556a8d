package io.headwater.rules.service;

import io.headwater.schematypes.Change;
import io.headwater.schematypes.ChangeType;
import io.headwater.wire.ChangeDeserializer;
import io.headwater.wire.Keys;
import io.headwater.wire.UnreadableRecordException;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import org.apache.kafka.clients.consumer.ConsumerRecord;

/** Remembers, of a stretch of one partition, which records make an earlier one out of date. */
final class Successors {
    private final ChangeDeserializer decoder;
    private final Predicate<String> ofInterest;
    private final Map<String, Long> lastByKey = new HashMap<>();
    private long lastClearing = -1;

    /** Minds only the keys that are of interest. */
    Successors(ChangeDeserializer decoder, Predicate<String> ofInterest) {
        this.decoder = decoder;
        this.ofInterest = ofInterest;
    }

    /** A record's change, if it can be decoded. */
    static Optional<Change> decode(ChangeDeserializer decoder, ConsumerRecord<byte[], byte[]> record) {
        try {
            return Optional.of(decoder.deserialize(record.topic(), record.value()));
        } catch (UnreadableRecordException e) {
            return Optional.empty();
        }
    }

    /** The key of a record's row; empty if it has none, or cannot be decoded. */
    static String key(ChangeDeserializer decoder, ConsumerRecord<byte[], byte[]> record) {
        return decode(decoder, record).map(Successors::key).orElse("");
    }

    /** Takes the next record, and returns true. */
    boolean add(ConsumerRecord<byte[], byte[]> record) {
        decode(decoder, record).ifPresent(change -> {
            // A snapshot either brings a row again, or ends by removing it.
            if (change.type() == ChangeType.TRUNCATE || change.type() == ChangeType.SNAPSHOT_START) {
                lastClearing = record.offset();
            }
            String key = key(change);
            if (!key.isEmpty() && ofInterest.test(key)) {
                lastByKey.put(key, record.offset());
            }
        });
        return true;
    }

    boolean supersede(long offset, String key) {
        return Math.max(lastClearing, lastByKey.getOrDefault(key, -1L)) > offset;
    }

    private static String key(Change change) {
        return change.type().isMark() || change.schema().key().isEmpty()
                ? ""
                : new Keys(change.schema()).text(change.row());
    }
}
