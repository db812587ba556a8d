package io.headwater.rules.sql;

import io.headwater.schematypes.ColumnType;
import io.headwater.schematypes.Values;
import java.nio.charset.StandardCharsets;
import java.security.GeneralSecurityException;
import java.security.MessageDigest;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.StringJoiner;
import java.util.function.IntUnaryOperator;

/** Functions of text, which count in code points. */
final class Texts {
    private static final ColumnType TEXT = ColumnType.TEXT;
    private static final int MAX_LENGTH = 16 << 20;

    private Texts() {}

    static void define(Functions all) {
        all.add("||", 2, 2, Texts::join);
        all.add("concat", 1, Functions.MANY, a -> concat(Term.unknown(""), a.all()));
        all.add("concat_ws", 2, Functions.MANY, a -> concat(a.text(0), a.all().subList(1, a.size())));
        all.add(
                "upper",
                1,
                1,
                a -> shaped(
                        a,
                        text -> isAscii(text) ? text.toUpperCase(Locale.ROOT) : mapped(text, Character::toUpperCase)));
        all.add("lower", 1, 1, a -> shaped(a, Texts::lower));
        all.add("initcap", 1, 1, a -> shaped(a, Texts::initcap));
        all.add(
                "reverse",
                1,
                1,
                a -> shaped(a, text -> new StringBuilder(text).reverse().toString()));
        all.add("btrim", 1, 2, a -> trim(a, true, true));
        all.add("ltrim", 1, 2, a -> trim(a, true, false));
        all.add("rtrim", 1, 2, a -> trim(a, false, true));
        all.add(
                "length,char_length,character_length",
                1,
                1,
                a -> a.get(0).kind == Kind.BINARY
                        ? octets(a)
                        : Term.<String>strict(ColumnType.INTEGER, a.text(0), text -> (long) length(text)));
        all.add("octet_length", 1, 1, Texts::octets);
        all.add("substring,substr", 2, 3, Texts::substring);
        all.add("left", 2, 2, a -> part(a, (text, count) -> slice(text, 0, count < 0 ? length(text) + count : count)));
        all.add(
                "right",
                2,
                2,
                a -> part(
                        a,
                        (text, count) -> slice(
                                text, count < 0 ? Math.negateExact(count) : length(text) - count, Long.MAX_VALUE)));
        all.add(
                "strpos",
                2,
                2,
                a -> Term.<String, String>strict(ColumnType.INTEGER, a.text(0), a.text(1), (text, sought) -> {
                    int index = text.indexOf(sought);
                    return index < 0 ? 0L : text.codePointCount(0, index) + 1L;
                }));
        all.add(
                "starts_with",
                2,
                2,
                a -> Term.<String, String>strict(ColumnType.BOOLEAN, a.text(0), a.text(1), String::startsWith));
        all.add(
                "replace",
                3,
                3,
                a -> Term.strict(
                        TEXT,
                        List.of(a.text(0), a.text(1), a.text(2)),
                        v -> replace((String) v[0], (String) v[1], (String) v[2])));
        all.add(
                "translate",
                3,
                3,
                a -> Term.strict(
                        a.text(0).type(),
                        List.of(a.text(0), a.text(1), a.text(2)),
                        v -> translate((String) v[0], (String) v[1], (String) v[2])));
        all.add(
                "split_part",
                3,
                3,
                a -> Term.strict(
                        a.text(0).type(),
                        List.of(a.text(0), a.text(1), a.integer(2)),
                        v -> splitPart((String) v[0], (String) v[1], (Long) v[2])));
        all.add("repeat", 2, 2, a -> Term.<String, Long>strict(TEXT, a.text(0), a.integer(1), Texts::repeat));
        all.add("lpad", 2, 3, a -> pad(a, true));
        all.add("rpad", 2, 3, a -> pad(a, false));
        all.add(
                "ascii",
                1,
                1,
                a -> Term.<String>strict(
                        ColumnType.INTEGER, a.text(0), text -> text.isEmpty() ? 0L : (long) text.codePointAt(0)));
        all.add("chr", 1, 1, a -> Term.strict(ColumnType.varchar(1), a.integer(0), Texts::chr));
        all.add("md5", 1, 1, a -> Term.strict(ColumnType.varchar(32), bytes(a), Texts::md5));
    }

    static int length(String text) {
        return text.codePointCount(0, text.length());
    }

    /** The code points from one index up to another, as far as the text has them. */
    static String slice(String text, long from, long to) {
        int length = length(text);
        int start = (int) Math.max(0, Math.min(from, length));
        int end = (int) Math.max(start, Math.min(to, length));
        return length == text.length()
                ? text.substring(start, end)
                : text.substring(text.offsetByCodePoints(0, start), text.offsetByCodePoints(0, end));
    }

    static String unpadded(String text) {
        return trim(text, " ", false, true);
    }

    static int compare(String a, String b) {
        int shared = Math.min(a.length(), b.length());
        for (int i = 0; i < shared; i++) {
            if (a.charAt(i) != b.charAt(i)) {
                return Integer.compare(a.codePointAt(i), b.codePointAt(i));
            }
        }
        return Integer.compare(a.length(), b.length());
    }

    /** Letter by letter, so that the length stays. */
    static String lower(String text) {
        return isAscii(text) ? text.toLowerCase(Locale.ROOT) : mapped(text, Character::toLowerCase);
    }

    static void requireRoom(long length) {
        if (length > MAX_LENGTH) {
            throw new ValueException("the text would be longer than " + MAX_LENGTH + " characters");
        }
    }

    private static boolean isAscii(String text) {
        for (int i = 0; i < text.length(); i++) {
            if (text.charAt(i) > 127) {
                return false;
            }
        }
        return true;
    }

    private static String mapped(String text, IntUnaryOperator change) {
        int[] points = text.codePoints().map(change).filter(point -> point >= 0).toArray();
        return new String(points, 0, points.length);
    }

    /** A function whose result is no longer than its argument. */
    private static Term shaped(Arguments a, Term.Unary<String> function) {
        Term text = a.text(0);
        return Term.strict(text.type(), text, function);
    }

    private static Term part(Arguments a, Term.Binary<String, Long> function) {
        Term text = a.text(0);
        return Term.strict(text.type(), text, a.integer(1), function);
    }

    private static Term printed(Term term) {
        return Casts.explicit(term, new TypeName(Kind.TEXT, null));
    }

    private static Term join(Arguments a) {
        boolean text = a.all().stream().anyMatch(term -> term.kind == Kind.TEXT || term.kind == Kind.UNKNOWN);
        if (!text || a.all().stream().anyMatch(term -> term.kind == Kind.BINARY || term.kind == Kind.JSON)) {
            throw a.mismatch();
        }
        return Term.<String, String>strict(TEXT, printed(a.get(0)), printed(a.get(1)), (left, right) -> {
            requireRoom((long) left.length() + right.length());
            return left.concat(right);
        });
    }

    private static Term concat(Term separator, List<Term> parts) {

        return Term.of(TEXT, frame -> {
            if (!(separator.code.run(frame) instanceof String between)) {
                return null;
            }
            StringJoiner joined = new StringJoiner(between);
            for (Term part : parts) {
                Object value = part.code.run(frame);
                if (value != null) {
                    requireRoom(joined.add(
                                    value instanceof Boolean truth
                                            ? (truth ? "t" : "f")
                                            : Notation.print(value, part.kind))
                            .length());
                }
            }
            return joined.toString();
        });
    }

    private static String initcap(String text) {
        StringBuilder result = new StringBuilder();
        boolean inWord = false;
        for (int point : text.codePoints().toArray()) {
            result.appendCodePoint(inWord ? Character.toLowerCase(point) : Character.toUpperCase(point));
            inWord = Character.isLetterOrDigit(point);
        }
        return result.toString();
    }

    private static Term trim(Arguments a, boolean left, boolean right) {
        Term text = a.text(0);
        return Term.<String, String>strict(
                text.type(), text, a.text(1, " "), (value, set) -> trim(value, set, left, right));
    }

    private static String trim(String text, String set, boolean left, boolean right) {
        int start = 0;
        int end = text.length();
        while (left && start < end && set.indexOf(text.codePointAt(start)) >= 0) {
            start += Character.charCount(text.codePointAt(start));
        }
        while (right && start < end && set.indexOf(text.codePointBefore(end)) >= 0) {
            end -= Character.charCount(text.codePointBefore(end));
        }
        return text.substring(start, end);
    }

    private static Term substring(Arguments a) {
        if (a.size() == 2) {
            boolean pattern =
                    a.call().name().equals("substring") && a.get(1).kind.promotesTo(Kind.TEXT);
            return pattern
                    ? Patterns.substring(a)
                    : part(a, (text, from) -> slice(text, Math.subtractExact(from, 1), Long.MAX_VALUE));
        }
        return Term.strict(a.text(0).type(), List.of(a.text(0), a.integer(1), a.integer(2)), v -> {
            long from = Math.subtractExact((Long) v[1], 1);
            if ((Long) v[2] < 0) {
                throw new ValueException("a substring's length is negative");
            }
            return slice((String) v[0], from, Math.addExact(from, (Long) v[2]));
        });
    }

    private static String replace(String text, String sought, String by) {
        if (sought.isEmpty()) {
            return text;
        }
        if (by.length() > sought.length()) {
            long count = ((long) text.length() - text.replace(sought, "").length()) / sought.length();
            requireRoom(text.length() + count * (by.length() - sought.length()));
        }
        return text.replace(sought, by);
    }

    private static String translate(String text, String from, String to) {
        int[] replacements = to.codePoints().toArray();
        return mapped(text, point -> {
            int found = from.indexOf(point);
            int index = found < 0 ? -1 : from.codePointCount(0, found);
            return index < 0 ? point : index < replacements.length ? replacements[index] : -1;
        });
    }

    private static String splitPart(String text, String separator, long number) {
        if (number == 0) {
            throw new ValueException("split_part counts from 1, not from 0");
        }
        List<String> parts = new ArrayList<>();
        int start = 0;
        for (int end = text.indexOf(separator);
                end >= 0 && !separator.isEmpty();
                end = text.indexOf(separator, start)) {
            parts.add(text.substring(start, end));
            start = end + separator.length();
        }
        parts.add(text.substring(start));
        long index = number > 0 ? number - 1 : parts.size() + number;
        return index >= 0 && index < parts.size() ? parts.get((int) index) : "";
    }

    private static String repeat(String text, long count) {
        long times = text.isEmpty() ? 0 : Math.max(0, count);
        requireRoom(Math.multiplyExact(text.length(), times));
        return text.repeat((int) times);
    }

    private static Term pad(Arguments a, boolean left) {
        return Term.strict(TEXT, List.of(a.text(0), a.integer(1), a.text(2, " ")), v -> {
            String text = slice((String) v[0], 0, (Long) v[1]);
            String fill = (String) v[2];
            long missing = Math.max(0, (Long) v[1]) - length(text);
            String padding = fill.isEmpty() ? "" : slice(repeat(fill, missing / length(fill) + 1), 0, missing);
            return left ? padding + text : text + padding;
        });
    }

    private static String chr(Long point) {
        if (point < 1
                || point > Character.MAX_CODE_POINT
                || Character.getType(point.intValue()) == Character.SURROGATE) {
            throw new ValueException("no character has this number");
        }
        return Character.toString(point.intValue());
    }

    private static Term bytes(Arguments a) {
        return a.get(0).kind == Kind.BINARY
                ? a.get(0)
                : Term.<String>strict(ColumnType.BLOB, a.text(0), text -> text.getBytes(StandardCharsets.UTF_8));
    }

    private static Term octets(Arguments a) {
        return Term.<byte[]>strict(ColumnType.INTEGER, bytes(a), bytes -> (long) bytes.length);
    }

    private static String md5(byte[] bytes) {
        try {
            return Values.text(MessageDigest.getInstance("MD5").digest(bytes));
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException(e);
        }
    }
}
