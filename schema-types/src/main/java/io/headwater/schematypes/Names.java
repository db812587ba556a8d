package io.headwater.schematypes;

import java.util.HexFormat;
import java.util.function.IntPredicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Spells any name in the characters that Avro or Kafka allow, reversibly: each other UTF-16 unit becomes {@code _x} and
 * four hexadecimal digits, and so does an underscore that would be mistaken for the start of that.
 */
public final class Names {
    private static final Pattern ESCAPE = Pattern.compile("_x([0-9a-f]{4})");

    private Names() {}

    /** A name for an Avro record or field. Two leading underscores are reserved for the metadata fields. */
    public static String avro(String name) {
        boolean escapeFirst = name.startsWith("__") || (!name.isEmpty() && Character.isDigit(name.charAt(0)));
        return encode(name, i -> (i > 0 || !escapeFirst) && isWord(name.charAt(i)));
    }

    /** A name for one part of a topic's name. Dots are left to separate the parts. */
    public static String topicPart(String name) {
        return encode(name, i -> isWord(name.charAt(i)) || name.charAt(i) == '-');
    }

    /** The name that was encoded. */
    public static String decode(String encoded) {
        return ESCAPE.matcher(encoded)
                .replaceAll(match -> Matcher.quoteReplacement("" + (char) HexFormat.fromHexDigits(match.group(1))));
    }

    private static String encode(String name, IntPredicate allowedAt) {
        Matcher escape = ESCAPE.matcher(name);
        StringBuilder encoded = new StringBuilder();
        for (int i = 0; i < name.length(); i++) {
            if (allowedAt.test(i) && !escape.region(i, name.length()).lookingAt()) {
                encoded.append(name.charAt(i));
            } else {
                encoded.append("_x").append(HexFormat.of().toHexDigits(name.charAt(i)));
            }
        }
        return encoded.toString();
    }

    private static boolean isWord(char c) {
        return c == '_' || (c < 128 && Character.isLetterOrDigit(c));
    }
}
