package io.headwater.runtime;

import java.nio.charset.StandardCharsets;
import org.apache.kafka.common.header.Header;
import org.apache.kafka.common.header.Headers;
import org.apache.kafka.common.header.internals.RecordHeader;
import org.jspecify.annotations.Nullable;

/**
 * What a two-way loader and the producer of its target tell each other. The loader puts notes into the target's log, and
 * the producer, which has to be in commit order, answers in the headers of its records. Both forms are stored, in logs and
 * topics; another form gets another prefix or header name.
 */
public final class TwoWay {
    private static final String CLOCK = "headwater.clock";
    private static final String ANSWER = "headwater.answer";
    private static final String APPLIED = "a";
    private static final String QUESTION = "q";

    private final String prefix;

    /**
     * Where a transaction stands against those of the other side.
     *
     * @param micros when it committed; it never falls within a topic
     * @param seen how much of the other side's topic its database had applied by then, as {@link #place} spells that
     */
    public record Clock(long micros, String seen) {
        public static Clock of(Headers headers) {
            String text = text(headers, CLOCK);
            int space = text == null ? -1 : text.indexOf(' ');
            return text == null || space < 0
                    ? new Clock(0, "")
                    : new Clock(Long.parseLong(text.substring(0, space)), text.substring(space + 1));
        }

        public Header header() {
            return new RecordHeader(CLOCK, (micros + " " + seen).getBytes(StandardCharsets.UTF_8));
        }

        /** The offset of the first record of this topic that it did not know. */
        public long firstUnseenIn(String topicId) {
            String topic = Fingerprint.of(topicId);
            return seen.startsWith(topic) ? Long.parseLong(seen.substring(topic.length())) : 0;
        }
    }

    /** Takes the topic of the target's producer. Other producers of that database pay no heed to these notes. */
    public TwoWay(String topic) {
        this.prefix = "headwater_" + Fingerprint.of(topic) + "_";
    }

    /** The note that a transaction is a loader's, and has applied a topic up to an offset. */
    public String applied(String topicId, long offset) {
        return prefix + APPLIED + place(topicId, offset);
    }

    /** The note that asks for a commit mark with this token, which then follows all that was committed before. */
    public String question(String token) {
        return prefix + QUESTION + token;
    }

    /** The place that a note of {@link #applied} gives; null for any other text. */
    public @Nullable String placeIn(String note) {
        return rest(note, APPLIED, "\\p{XDigit}{8}\\d{1,18}");
    }

    /** The token of a {@link #question}; null for any other text. */
    public @Nullable String tokenIn(String note) {
        return rest(note, QUESTION, "\\w{1,40}");
    }

    public static Header answer(String token) {
        return new RecordHeader(ANSWER, token.getBytes(StandardCharsets.UTF_8));
    }

    public static boolean answers(Headers headers, String token) {
        return token.equals(text(headers, ANSWER));
    }

    private static String place(String topicId, long offset) {
        return Fingerprint.of(topicId) + offset;
    }

    private @Nullable String rest(String note, String kind, String form) {
        String rest = note.startsWith(prefix + kind) ? note.substring(prefix.length() + kind.length()) : "";
        return rest.matches(form) ? rest : null;
    }

    private static @Nullable String text(Headers headers, String name) {
        Header header = headers.lastHeader(name);
        return header == null ? null : new String(header.value(), StandardCharsets.UTF_8);
    }
}
