package io.headwater.feeds;

import io.headwater.schematypes.HeadwaterException;
import java.nio.charset.StandardCharsets;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.kafka.common.Uuid;
import org.jspecify.annotations.Nullable;

/**
 * A {@code pos}: where a client goes on in every partition of its feed. It needs nothing of the server that gave it out.
 *
 * <p>Its text is the format's version, a dot and the time to begin at if there is one, then for each topic a tilde, the
 * first characters of its id and each partition's {@link Place#code} after a dot, and a last tilde. Numbers are in
 * base 36.
 *
 * @param since when the client asked to begin; partitions pass over older records until they have begun
 * @param topics by {@link #shortId}
 */
record Position(@Nullable Instant since, Map<String, List<Place>> topics) {
    private static final String VERSION = "1";
    private static final int ID_LENGTH = 7;
    private static final int RADIX = 36;

    /**
     * Where reading goes on in one partition.
     *
     * @param begun false while it passes over what is older than the client asked for
     * @param inSnapshot whether the client has passed the start of a snapshot, and not yet its end
     */
    record Place(long offset, boolean begun, boolean inSnapshot) {
        static Place of(long code) {
            return new Place(code >> 2, (code & 1) == 0, (code & 2) != 0);
        }

        long code() {
            return offset << 2 | (inSnapshot ? 2 : 0) | (begun ? 0 : 1);
        }
    }

    /** Whether the text is meant as a position, rather than as a time. */
    static boolean resembles(String text) {
        return text.matches("\\d{1,3}[.~].*");
    }

    static Position parse(String text) {
        String[] parts = text.split("~", -1);
        String[] head = parts[0].split("\\.", -1);
        if (!head[0].equals(VERSION)) {
            throw new HeadwaterException(
                    "Cannot begin at this pos: it has format " + head[0] + ". Upgrade Headwater on this server.");
        }
        try {
            if (parts.length < 3 || head.length > 2 || !parts[parts.length - 1].isEmpty()) {
                throw damaged();
            }
            Map<String, List<Place>> topics = new HashMap<>();
            for (String part : Arrays.asList(parts).subList(1, parts.length - 1)) {
                List<String> fields = List.of(part.split("\\.", -1));
                List<Place> places = fields.stream()
                        .skip(1)
                        .map(field -> Place.of(number(field)))
                        .toList();
                if (fields.get(0).length() != ID_LENGTH
                        || places.isEmpty()
                        || topics.put(fields.get(0), places) != null) {
                    throw damaged();
                }
            }
            return new Position(
                    head.length == 1 ? null : Instant.EPOCH.plus(number(head[1]), ChronoUnit.MICROS), topics);
        } catch (NumberFormatException e) {
            throw damaged();
        }
    }

    static String shortId(Uuid topicId) {
        return topicId.toString().substring(0, ID_LENGTH);
    }

    private static long number(String text) {
        long number = Long.parseLong(text, RADIX);
        if (number < 0) {
            throw damaged();
        }
        return number;
    }

    private static HeadwaterException damaged() {
        return new HeadwaterException(
                "Cannot begin at this pos: it is not as a feed sent it. Pass the whole pos of a record, unchanged.");
    }

    /** Spells the position of some lanes again and again, rewriting only the offsets that have moved. */
    static final class Writer {
        private final String head;
        private final Lane[] lanes;
        private final long[] codes;
        private final int[] starts;
        private final int[] lengths;
        private byte[] text;

        /** Takes each topic's lanes together, in the order of their partitions. */
        Writer(@Nullable Instant since, List<Lane> lanes) {
            this.head = since == null
                    ? VERSION
                    : VERSION + "." + Long.toString(since.getEpochSecond() * 1_000_000 + since.getNano() / 1000, RADIX);
            this.lanes = lanes.toArray(Lane[]::new);
            this.codes = new long[this.lanes.length];
            this.starts = new int[this.lanes.length];
            this.lengths = new int[this.lanes.length];
            this.text = spellAll();
        }

        /** In ASCII, and valid until the next call. */
        byte[] text() {
            for (int i = 0; i < lanes.length; i++) {
                if (lanes[i].place().code() != codes[i]) {
                    byte[] place = spell(i).getBytes(StandardCharsets.US_ASCII);
                    if (place.length == lengths[i]) {
                        System.arraycopy(place, 0, text, starts[i], place.length);
                    } else {
                        text = spellAll();
                    }
                }
            }
            return text;
        }

        private byte[] spellAll() {
            StringBuilder all = new StringBuilder(head);
            for (int i = 0; i < lanes.length; i++) {
                if (lanes[i].log.partition.partition() == 0) {
                    all.append('~').append(shortId(lanes[i].log.topicId));
                }
                starts[i] = all.append('.').length();
                lengths[i] = all.append(spell(i)).length() - starts[i];
            }
            return all.append('~').toString().getBytes(StandardCharsets.US_ASCII);
        }

        private String spell(int lane) {
            codes[lane] = lanes[lane].place().code();
            return Long.toString(codes[lane], RADIX);
        }
    }
}
