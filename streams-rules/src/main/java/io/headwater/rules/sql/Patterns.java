package io.headwater.rules.sql;

import static java.util.Objects.requireNonNullElse;

import com.google.re2j.Matcher;
import com.google.re2j.Pattern;
import com.google.re2j.PatternSyntaxException;
import io.headwater.schematypes.ColumnType;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;

/** LIKE and regular expressions. RE2 matches them, in time that is linear in the text. */
final class Patterns {
    private static final int MAX_LENGTH = 10_000;
    private static final long MAX_REPEATS = 100_000;
    private static final java.util.regex.Pattern COUNT =
            java.util.regex.Pattern.compile("\\)\\{(?:\\d*,)?(\\d{1,4}),?}");

    private Patterns() {}

    static void define(Functions all) {
        all.add("like", 2, 3, a -> like(a, UnaryOperator.identity()));
        all.add("ilike", 2, 3, a -> like(a, Texts::lower));
        all.add("~", 2, 2, a -> matches(a, ""));
        all.add("~*", 2, 2, a -> matches(a, "i"));
        all.add("regexp_like", 2, 3, a -> matches(a, flags(a, 2, "[ic]*")));
        all.add("regexp_replace", 3, 4, Patterns::replace);
        all.add("regexp_substr", 2, 2, a -> extract(a, false));
    }

    /** The first match, or its first group if the pattern has one. */
    static Term substring(Arguments a) {
        return extract(a, true);
    }

    private static Term extract(Arguments a, boolean group) {
        return Term.<String, Pattern>strict(a.text(0).type(), a.text(0), regex(a, ""), (text, pattern) -> {
            Matcher match = pattern.matcher(text);
            return match.find() ? match.group(group && pattern.groupCount() > 0 ? 1 : 0) : null;
        });
    }

    private static Term matches(Arguments a, String flags) {
        return Term.<String, Pattern>strict(
                ColumnType.BOOLEAN,
                subject(a),
                regex(a, flags),
                (text, pattern) -> pattern.matcher(text).find());
    }

    /** Patterns see the padding of fixed-width text. */
    private static Term subject(Arguments a) {
        return a.get(0).kind == Kind.TEXT ? a.get(0) : a.text(0);
    }

    private static String flags(Arguments a, int index, String allowed) {
        String flags = index < a.size() ? a.literal(index) : "";
        if (!flags.matches(allowed)) {
            throw new ExpressionException("the flags here are " + allowed.replaceAll("\\W", "") + ".");
        }
        return flags;
    }

    /** The second argument, compiled: once, if it is constant. */
    private static Term regex(Arguments a, String flags) {
        int options = Pattern.DOTALL | (flags.lastIndexOf('i') > flags.lastIndexOf('c') ? Pattern.CASE_INSENSITIVE : 0);
        return prepared(a, text -> compile(text, options));
    }

    private static Term prepared(Arguments a, Term.Unary<String> preparation) {
        try {
            return Term.strict(ColumnType.TEXT, a.text(1), preparation)
                    .foldedIf(a.get(1).isConstant());
        } catch (ExpressionException e) {
            throw e.at(a.call().arguments().get(1).position());
        }
    }

    private static Pattern compile(String regex, int options) {
        // RE2 writes counted repeats out, and nested ones multiply.
        double repeats = COUNT.matcher(regex)
                .results()
                .mapToDouble(count -> Math.max(1, Integer.parseInt(count.group(1))))
                .reduce(1, (x, y) -> x * y);
        boolean counted = regex.indexOf('{') < regex.lastIndexOf("){");
        if (regex.length() > MAX_LENGTH || repeats * (counted ? 1000 : 1) > MAX_REPEATS * 10) {
            throw new ValueException("the regular expression is too large");
        }
        try {
            return Pattern.compile(regex, options);
        } catch (PatternSyntaxException e) {
            throw new ValueException("the regular expression is not valid in RE2: " + e.getDescription());
        }
    }

    private static Term replace(Arguments a) {
        String flags = flags(a, 3, "[gic]*");
        return Term.strict(ColumnType.TEXT, List.of(a.text(0), regex(a, flags), a.text(2)), v -> {
            String text = (String) v[0];
            Matcher match = ((Pattern) v[1]).matcher(text);
            StringBuilder result = new StringBuilder();
            int copied = 0;
            while (match.find()) {
                substitute(result.append(text, copied, match.start()), (String) v[2], match);
                Texts.requireRoom(result.length());
                copied = match.end();
                if (flags.indexOf('g') < 0) {
                    break;
                }
            }
            return result.append(text, copied, text.length()).toString();
        });
    }

    private static void substitute(StringBuilder result, String replacement, Matcher match) {
        for (int i = 0; i < replacement.length(); i++) {
            char next = replacement.charAt(i) == '\\' && i + 1 < replacement.length() ? replacement.charAt(i + 1) : 0;
            if (next == '&' || (next >= '1' && next <= '9')) {
                int group = next == '&' ? 0 : next - '0';
                result.append(group <= match.groupCount() ? requireNonNullElse(match.group(group), "") : "");
                i++;
            } else {
                result.append(replacement.charAt(i));
                i += next == '\\' ? 1 : 0;
            }
        }
    }

    private static Term like(Arguments a, UnaryOperator<String> fold) {
        String escape = a.size() > 2 ? a.literal(2) : "\\";
        if (Texts.length(escape) > 1) {
            throw new ExpressionException("an escape is one character.");
        }
        int escaping = escape.isEmpty() ? -1 : fold.apply(escape).codePointAt(0);
        Term pattern = prepared(a, text -> like(fold.apply(text), escaping));
        return Term.<String, Predicate<String>>strict(
                ColumnType.BOOLEAN, subject(a), pattern, (text, test) -> test.test(fold.apply(text)));
    }

    private static Predicate<String> like(String pattern, int escape) {
        List<String> pieces = new ArrayList<>();
        StringBuilder piece = new StringBuilder();
        StringBuilder regex = new StringBuilder();
        boolean single = false;
        boolean escaped = false;
        for (int point : pattern.codePoints().toArray()) {
            if (!escaped && point == escape) {
                escaped = true;
            } else if (!escaped && point == '%') {
                pieces.add(piece.toString());
                piece.setLength(0);
                regex.append(".*");
            } else if (!escaped && point == '_') {
                single = true;
                regex.append('.');
            } else {
                piece.appendCodePoint(point);
                regex.append(Pattern.quote(Character.toString(point)));
                escaped = false;
            }
        }
        if (escaped) {
            throw new ValueException("a LIKE pattern ends with its escape character");
        }
        pieces.add(piece.toString());
        return single ? compile(regex.toString(), Pattern.DOTALL)::matches : text -> holdsInOrder(text, pieces);
    }

    /** Whether the text is these pieces with anything between them. */
    private static boolean holdsInOrder(String text, List<String> pieces) {
        String last = pieces.get(pieces.size() - 1);
        if (pieces.size() == 1 || !text.startsWith(pieces.get(0))) {
            return pieces.size() == 1 && text.equals(last);
        }
        int at = pieces.get(0).length();
        for (int i = 1; i < pieces.size() - 1; i++) {
            int found = text.indexOf(pieces.get(i), at);
            if (found < 0) {
                return false;
            }
            at = found + pieces.get(i).length();
        }
        return text.length() - at >= last.length() && text.endsWith(last);
    }
}
