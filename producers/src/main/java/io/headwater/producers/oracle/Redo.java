package io.headwater.producers.oracle;

import io.headwater.databases.oracle.RedoValues.Literal;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * A statement of LogMiner's SQL_REDO, taken apart. Unlike Debezium's parser it keeps a text apart from a function that
 * is spelled the same, and NULL from a column that is not there.
 *
 * @param set the new values, by their columns' names
 * @param where the old ones
 */
record Redo(Kind kind, Map<String, Literal> set, Map<String, Literal> where) {
    /** A touch says which row a large value is written into. */
    enum Kind {
        INSERT,
        UPDATE,
        DELETE,
        TOUCH
    }

    /** Empty if it is no such statement, as for an operation that LogMiner does not support. */
    static Optional<Redo> parse(String sql) {
        try {
            return Optional.of(new Parser(sql).statement());
        } catch (IllegalArgumentException | IndexOutOfBoundsException malformed) {
            return Optional.empty();
        }
    }

    private static final class Parser {
        private final String sql;
        private final Map<String, Literal> set = new HashMap<>();
        private final Map<String, Literal> where = new HashMap<>();
        private int at;

        Parser(String sql) {
            this.sql = sql;
        }

        Redo statement() {
            Kind kind;
            if (take("insert into")) {
                kind = Kind.INSERT;
                table();
                values();
            } else if (take("update")) {
                kind = Kind.UPDATE;
                table();
                expect("set");
                do {
                    String name = column();
                    expect("=");
                    set.put(name, value());
                } while (take(","));
            } else if (take("delete from")) {
                kind = Kind.DELETE;
                table();
            } else {
                kind = Kind.TOUCH;
                at = sql.indexOf(" from \"");
                expect("from");
                table();
            }
            if (take("where")) {
                do {
                    String name = take("ROWID") ? null : column();
                    Literal value = take("IS NULL") ? Literal.NULL : equalTo();
                    if (name != null) {
                        where.put(name, value);
                    }
                } while (take("and"));
            }
            require(take("for update") || take(";") || at == sql.length());
            return new Redo(kind, set, where);
        }

        private void table() {
            do {
                quoted('"');
            } while (take("."));
            if (sql.startsWith("a ", at)) {
                at++;
            }
        }

        private void values() {
            List<String> names = new ArrayList<>();
            expect("(");
            do {
                names.add(column());
            } while (take(","));
            expect(")");
            expect("values");
            for (String name : names) {
                expect(set.isEmpty() ? "(" : ",");
                set.put(name, value());
            }
            expect(")");
        }

        private String column() {
            take("a.");
            return quoted('"');
        }

        private Literal equalTo() {
            expect("=");
            return value();
        }

        private Literal value() {
            Literal value = term();
            while (take("||")) {
                Literal next = term();
                require(value.isText() && next.isText());
                value = new Literal(Literal.TEXT, value.text() + next.text());
            }
            return value;
        }

        private Literal term() {
            skipSpace();
            if (sql.charAt(at) == '\'') {
                return new Literal(Literal.TEXT, quoted('\''));
            } else if (take("Unsupported Type")) {
                return new Literal("Unsupported Type", "");
            }
            int start = at;
            while (at < sql.length() && " ,;()".indexOf(sql.charAt(at)) < 0) {
                at++;
            }
            String word = sql.substring(start, at);
            require(!word.isEmpty());
            if (!sql.startsWith("(", at)) {
                return word.equals("NULL") ? Literal.NULL : new Literal(Literal.BARE, word);
            }
            at++;
            if (take(")")) {
                return new Literal(word, "");
            }
            Literal first = value();
            while (take(",")) {
                value();
            }
            expect(")");
            if (!first.isText()) {
                return new Literal("nested", "");
            }
            return word.equals("UNISTR")
                    ? new Literal(Literal.TEXT, unescaped(first.text()))
                    : new Literal(word, first.text());
        }

        private String quoted(char quote) {
            skipSpace();
            require(sql.charAt(at) == quote);
            int start = at + 1;
            int end = sql.indexOf(quote, start);
            while (quote == '\'' && end >= 0 && sql.startsWith("'", end + 1)) {
                end = sql.indexOf(quote, end + 2);
            }
            require(end >= 0);
            at = end + 1;
            String text = sql.substring(start, end);
            return quote == '\'' ? text.replace("''", "'") : text;
        }

        private static String unescaped(String escaped) {
            StringBuilder text = new StringBuilder(escaped.length());
            for (int i = 0; i < escaped.length(); ) {
                char next = escaped.charAt(i++);
                if (next != '\\') {
                    text.append(next);
                } else if (escaped.charAt(i) == '\\') {
                    text.append(escaped.charAt(i++));
                } else {
                    text.append((char) HexFormat.fromHexDigits(escaped, i, i + 4));
                    i += 4;
                }
            }
            return text.toString();
        }

        private boolean take(String text) {
            skipSpace();
            boolean there = sql.startsWith(text, at);
            at += there ? text.length() : 0;
            return there;
        }

        private void expect(String text) {
            require(take(text));
        }

        private void skipSpace() {
            while (at < sql.length() && Character.isWhitespace(sql.charAt(at))) {
                at++;
            }
        }

        private static void require(boolean holds) {
            if (!holds) {
                throw new IllegalArgumentException();
            }
        }
    }
}
