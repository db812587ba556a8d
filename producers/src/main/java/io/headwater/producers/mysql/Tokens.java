package io.headwater.producers.mysql;

import io.headwater.schematypes.TableName;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/**
 * A statement, or a part of one, as words to be taken from the front. Words that do not bear on rows are passed over,
 * where a whole grammar has to know them all. Debezium's reject harmless DDL of MariaDB, which would cost a snapshot,
 * and take the clauses in its executable comments for remarks.
 */
final class Tokens {
    /** A statement that is not as expected. */
    static final class Unreadable extends RuntimeException {
        private static final long serialVersionUID = 1L;
    }

    private enum Kind {
        WORD,
        NAME,
        STRING,
        SIGN
    }

    private record Token(Kind kind, String text) {
        boolean is(String word) {
            return (kind == Kind.WORD || kind == Kind.SIGN) && text.equalsIgnoreCase(word);
        }
    }

    private final Query query;
    private final List<Token> tokens;
    private int at;

    Tokens(Query query) {
        this(query, split(query));
    }

    private Tokens(Query query, List<Token> tokens) {
        this.query = query;
        this.tokens = tokens;
    }

    Query query() {
        return query;
    }

    /** The rest, to be taken apart from this. */
    Tokens copy() {
        return new Tokens(query, tokens.subList(at, tokens.size()));
    }

    boolean isEmpty() {
        return at >= tokens.size();
    }

    /** Whether the next token is one of these keywords or signs. */
    boolean isAt(String... words) {
        return !isEmpty() && List.of(words).stream().anyMatch(tokens.get(at)::is);
    }

    boolean isAtQuotedName() {
        return !isEmpty() && tokens.get(at).kind == Kind.NAME;
    }

    /** Takes these keywords or signs, if they all come next. */
    boolean take(String... words) {
        for (int i = 0; i < words.length; i++) {
            if (at + i >= tokens.size() || !tokens.get(at + i).is(words[i])) {
                return false;
            }
        }
        at += words.length;
        return true;
    }

    /** Takes all up to and with these keywords, outside parentheses; without them, takes all. */
    boolean seek(String... words) {
        while (!isEmpty()) {
            if (take(words)) {
                return true;
            }
            skip();
        }
        return false;
    }

    /** Takes a token, and gives its text without quotes. */
    String next() {
        if (isEmpty()) {
            throw new Unreadable();
        }
        return tokens.get(at++).text;
    }

    String nextInLowerCase() {
        return next().toLowerCase(Locale.ROOT);
    }

    /** Takes a string, which may be written in several pieces. */
    String string() {
        StringBuilder text = new StringBuilder();
        do {
            if (isEmpty() || tokens.get(at).kind != Kind.STRING) {
                throw new Unreadable();
            }
            text.append(next());
        } while (!isEmpty() && tokens.get(at).kind == Kind.STRING);
        return text.toString();
    }

    TableName table() {
        String first = next();
        return take(".") ? new TableName(first, next()) : new TableName(query.database(), first);
    }

    /** Takes a token, or all that is in parentheses. */
    void skip() {
        int depth = 0;
        do {
            depth += isAt("(") ? 1 : isAt(")") ? -1 : 0;
            next();
        } while (depth > 0);
    }

    /** Takes a list in parentheses. */
    List<Tokens> list() {
        if (!isAt("(")) {
            throw new Unreadable();
        }
        int from = at + 1;
        skip();
        return new Tokens(query, tokens.subList(from, at - 1)).items();
    }

    /** Takes the rest, parted at its commas. */
    List<Tokens> items() {
        List<Tokens> items = new ArrayList<>();
        while (!isEmpty()) {
            int from = at;
            boolean comma = seek(",");
            items.add(new Tokens(query, tokens.subList(from, comma ? at - 1 : at)));
        }
        return items;
    }

    /** Every table that the statement could mean by any of its words. */
    List<TableName> mentions() {
        List<TableName> names = new ArrayList<>();
        for (int i = 0; i < tokens.size(); i++) {
            Token token = tokens.get(i);
            if (token.kind == Kind.WORD || token.kind == Kind.NAME) {
                boolean qualified = i >= 2 && tokens.get(i - 1).is(".");
                names.add(new TableName(qualified ? tokens.get(i - 2).text : query.database(), token.text));
            }
        }
        return names;
    }

    private static List<Token> split(Query query) {
        String sql = query.sql();
        List<Token> tokens = new ArrayList<>();
        boolean inCodeComment = false;
        int i = 0;
        while (i < sql.length()) {
            char c = sql.charAt(i);
            if (c <= ' ' || c == ';') {
                i++;
            } else if (sql.startsWith("/*!", i) || sql.startsWith("/*M!", i)) {
                // Before it logs a statement, the server blanks the mark of each such comment that it did not run.
                inCodeComment = true;
                i = sql.indexOf('!', i) + 1;
                while (i < sql.length() && Character.isDigit(sql.charAt(i))) {
                    i++;
                }
            } else if (inCodeComment && sql.startsWith("*/", i)) {
                inCodeComment = false;
                i += 2;
            } else if (sql.startsWith("/*", i)) {
                i = after(sql, "*/", i + 2);
            } else if (c == '#' || (sql.startsWith("--", i) && (i + 2 == sql.length() || sql.charAt(i + 2) <= ' '))) {
                i = after(sql, "\n", i);
            } else if (c == '`' || c == '\'' || c == '"') {
                i = quoted(query, i, tokens);
            } else if (isLetter(c)) {
                int from = i;
                while (i < sql.length() && isLetter(sql.charAt(i))) {
                    i++;
                }
                tokens.add(new Token(Kind.WORD, sql.substring(from, i)));
            } else {
                tokens.add(new Token(Kind.SIGN, String.valueOf(c)));
                i++;
            }
        }
        return tokens;
    }

    private static int quoted(Query query, int from, List<Token> tokens) {
        String sql = query.sql();
        char quote = sql.charAt(from);
        Kind kind = quote == '`' || (quote == '"' && query.hasAnsiQuotes()) ? Kind.NAME : Kind.STRING;
        StringBuilder text = new StringBuilder();
        int i = from + 1;
        while (i < sql.length()) {
            char c = sql.charAt(i++);
            if (c == quote && (i == sql.length() || sql.charAt(i) != quote)) {
                break;
            } else if (c == quote) {
                text.append(sql.charAt(i++));
            } else if (c == '\\' && kind == Kind.STRING && query.hasBackslashEscapes() && i < sql.length()) {
                char escaped = sql.charAt(i++);
                int known = "0bnrtZ".indexOf(escaped);
                text.append(escaped == '%' || escaped == '_' ? "\\" : "");
                text.append(known < 0 ? escaped : "\0\b\n\r\t\032".charAt(known));
            } else {
                text.append(c);
            }
        }
        tokens.add(new Token(kind, text.toString()));
        return i;
    }

    private static int after(String sql, String end, int from) {
        int found = sql.indexOf(end, from);
        return found < 0 ? sql.length() : found + end.length();
    }

    private static boolean isLetter(char c) {
        return c >= 0x80 || c == '_' || c == '$' || Character.isLetterOrDigit(c);
    }
}
