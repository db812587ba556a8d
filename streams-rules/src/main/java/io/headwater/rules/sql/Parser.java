package io.headwater.rules.sql;

import static java.util.Objects.requireNonNullElse;

import io.headwater.schematypes.ColumnType;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Deque;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.function.UnaryOperator;
import net.sf.jsqlparser.expression.BinaryExpression;
import net.sf.jsqlparser.expression.BooleanValue;
import net.sf.jsqlparser.expression.CaseExpression;
import net.sf.jsqlparser.expression.CastExpression;
import net.sf.jsqlparser.expression.DateTimeLiteralExpression;
import net.sf.jsqlparser.expression.DoubleValue;
import net.sf.jsqlparser.expression.Expression;
import net.sf.jsqlparser.expression.ExtractExpression;
import net.sf.jsqlparser.expression.Function;
import net.sf.jsqlparser.expression.IntervalExpression;
import net.sf.jsqlparser.expression.LongValue;
import net.sf.jsqlparser.expression.NotExpression;
import net.sf.jsqlparser.expression.NullValue;
import net.sf.jsqlparser.expression.SignedExpression;
import net.sf.jsqlparser.expression.StringValue;
import net.sf.jsqlparser.expression.TimeKeyExpression;
import net.sf.jsqlparser.expression.TimezoneExpression;
import net.sf.jsqlparser.expression.TrimFunction;
import net.sf.jsqlparser.expression.WhenClause;
import net.sf.jsqlparser.expression.operators.arithmetic.Addition;
import net.sf.jsqlparser.expression.operators.arithmetic.BitwiseXor;
import net.sf.jsqlparser.expression.operators.arithmetic.Concat;
import net.sf.jsqlparser.expression.operators.arithmetic.Division;
import net.sf.jsqlparser.expression.operators.arithmetic.Modulo;
import net.sf.jsqlparser.expression.operators.arithmetic.Multiplication;
import net.sf.jsqlparser.expression.operators.arithmetic.Subtraction;
import net.sf.jsqlparser.expression.operators.conditional.AndExpression;
import net.sf.jsqlparser.expression.operators.conditional.OrExpression;
import net.sf.jsqlparser.expression.operators.relational.Between;
import net.sf.jsqlparser.expression.operators.relational.ComparisonOperator;
import net.sf.jsqlparser.expression.operators.relational.InExpression;
import net.sf.jsqlparser.expression.operators.relational.IsBooleanExpression;
import net.sf.jsqlparser.expression.operators.relational.IsDistinctExpression;
import net.sf.jsqlparser.expression.operators.relational.IsNullExpression;
import net.sf.jsqlparser.expression.operators.relational.LikeExpression;
import net.sf.jsqlparser.expression.operators.relational.NamedExpressionList;
import net.sf.jsqlparser.expression.operators.relational.ParenthesedExpressionList;
import net.sf.jsqlparser.expression.operators.relational.RegExpMatchOperator;
import net.sf.jsqlparser.parser.CCJSqlParser;
import net.sf.jsqlparser.parser.CCJSqlParserConstants;
import net.sf.jsqlparser.parser.CCJSqlParserUtil;
import net.sf.jsqlparser.parser.ParseException;
import net.sf.jsqlparser.parser.Token;
import net.sf.jsqlparser.parser.TokenMgrException;
import net.sf.jsqlparser.schema.Column;
import org.jspecify.annotations.Nullable;

/**
 * Turns JSqlParser's tree into {@link Syntax}, with PostgreSQL's precedence. JSqlParser lets a JSON operator swallow all
 * that follows it, so each is handed over as {@code ||}, which binds as tightly in PostgreSQL, and is put back here. That
 * needs the tree to be visited in the order of the text.
 */
final class Parser {
    private static final int MAX_LENGTH = 100_000;
    private static final int MAX_NESTING = 40;
    private static final int MAX_DEPTH = 400;
    private static final Set<String> JOINING = Set.of("||", "->", "->>", "#>", "#>>");
    private static final Set<String> COMPARING = Set.of("=", "<>", "<", "<=", ">", ">=");

    private final Deque<String> joiners = new ArrayDeque<>();
    private int depth;

    private Parser() {}

    static Syntax parse(String text) {
        if (text.isBlank() || text.length() > MAX_LENGTH) {
            throw new ExpressionException("an expression has 1 to " + MAX_LENGTH + " characters.");
        }
        Parser parser = new Parser();
        try {
            CCJSqlParser sql = CCJSqlParserUtil.newParser(parser.prepare(text));
            Expression tree = sql.Expression();
            Token next = sql.getNextToken();
            if (next.kind != CCJSqlParserConstants.EOF) {
                throw unexpected(next, text);
            }
            return parser.convert(tree);
        } catch (ParseException e) {
            throw e.currentToken == null || e.currentToken.next == null
                    ? new ExpressionException("this is not a SQL expression.")
                    : unexpected(e.currentToken.next, text);
        } catch (TokenMgrException e) {
            throw new ExpressionException("a quote is not closed, or a character is not SQL.");
        }
    }

    private String prepare(String text) {
        StringBuilder prepared = new StringBuilder(text);
        CCJSqlParser tokens = CCJSqlParserUtil.newParser(text);
        int nesting = 0;
        for (Token token = tokens.getNextToken();
                token.kind != CCJSqlParserConstants.EOF;
                token = tokens.getNextToken()) {
            String image = token.image.toLowerCase(Locale.ROOT);
            nesting += image.matches("[(\\[]|case") ? 1 : image.matches("[)\\]]|end") ? -1 : 0;
            if (nesting > MAX_NESTING) {
                throw new ExpressionException(
                        token.absoluteBegin,
                        "nested more than " + MAX_NESTING + " levels deep. Split it over several steps.");
            }
            if (JOINING.contains(image)) {
                joiners.add(image);
                int start = token.absoluteBegin - 1;
                prepared.replace(start, start + image.length(), "|| ".substring(0, image.length()));
            }
        }
        return prepared.toString();
    }

    private static ExpressionException unexpected(Token token, String text) {
        return token.kind == CCJSqlParserConstants.EOF
                ? new ExpressionException(text.length() + 1, "the expression ends too early.")
                : new ExpressionException(
                        token.absoluteBegin,
                        "cannot go on at " + token.image
                                + ". Check the syntax; a column that is named like a keyword needs double quotes.");
    }

    private Syntax convert(Expression node) {
        int at = node.getASTNode() == null ? 0 : node.getASTNode().jjtGetFirstToken().absoluteBegin;
        descend();
        try {
            Syntax syntax = operand(node, at);
            syntax = syntax != null ? syntax : condition(node, at);
            return syntax != null ? syntax : form(node, at);
        } catch (ExpressionException e) {
            throw e.at(at);
        } finally {
            depth--;
        }
    }

    private void descend() {
        if (++depth > MAX_DEPTH) {
            throw new ExpressionException("more than " + MAX_DEPTH + " operators in a row. Use IN, or several steps.");
        }
    }

    private @Nullable Syntax operand(Expression node, int at) {
        if (node instanceof Column column && column.getArrayConstructor() == null) {
            return name(column, at);
        } else if (node instanceof NullValue) {
            return new Syntax.Literal(Term.unknown(null), at);
        } else if (node instanceof StringValue text && text.getPrefix() == null) {
            return text(text.getValue().replace("''", "'"), at);
        } else if (node instanceof LongValue || node instanceof DoubleValue) {
            return new Syntax.Literal(Numbers.literal(node.toString()), at);
        } else if (node instanceof BooleanValue truth) {
            return new Syntax.Literal(Term.constant(ColumnType.BOOLEAN, truth.getValue()), at);
        } else if (node instanceof DateTimeLiteralExpression literal) {
            return new Syntax.Cast(
                    text(literal.getValue().replace("'", ""), at),
                    TypeName.parse(literal.getType().name()),
                    at);
        } else if (node instanceof IntervalExpression interval && interval.getParameter() != null) {
            String spelled = interval.toString().substring("interval".length()).replace("'", "");
            return new Syntax.Cast(text(spelled, at), TypeName.parse("interval"), at);
        } else if (node instanceof TimeKeyExpression key) {
            return call(key.getStringValue().replace("()", ""), at, List.of());
        } else if (node instanceof ParenthesedExpressionList<?> list && list.size() == 1) {
            return convert(list.get(0));
        }
        return null;
    }

    private static Syntax name(Column column, int at) {
        String table = column.getTable() == null ? "" : column.getTable().getFullyQualifiedName();
        if (!table.matches("(?i)|old|new|__before")) {
            throw new ExpressionException("only old. and new. may stand before a column's name.");
        }
        String name = column.getColumnName();
        boolean quoted = name.startsWith("\"") || name.startsWith("`");
        return new Syntax.Name(
                table.matches("(?i)old|__before"),
                quoted ? name.substring(1, name.length() - 1).replace("\"\"", "\"") : name,
                quoted,
                at);
    }

    private @Nullable Syntax condition(Expression node, int at) {
        if (node instanceof AndExpression and && !and.isUseOperator()) {
            return call("and", at, and.getLeftExpression(), and.getRightExpression());
        } else if (node instanceof OrExpression or) {
            return call("or", at, or.getLeftExpression(), or.getRightExpression());
        } else if (node instanceof NotExpression not && !not.isExclamationMark()) {
            return call("not", at, not.getExpression());
        } else if (node instanceof IsNullExpression test) {
            return negated(test.isNot() || test.isUseNotNull(), call("is null", at, test.getLeftExpression()));
        } else if (node instanceof IsBooleanExpression test) {
            return negated(test.isNot(), call("is " + test.isTrue(), at, test.getLeftExpression()));
        } else if (node instanceof IsDistinctExpression test) {
            return negated(
                    test.isNot(), call("is distinct from", at, test.getLeftExpression(), test.getRightExpression()));
        } else if (node instanceof Between range && !range.isUsingSymmetric()) {
            return negated(
                    range.isNot(),
                    call(
                            "between",
                            at,
                            range.getLeftExpression(),
                            range.getBetweenExpressionStart(),
                            range.getBetweenExpressionEnd()));
        } else if (node instanceof InExpression in
                && in.getRightExpression() instanceof ParenthesedExpressionList<?> list) {
            List<Expression> all = new ArrayList<>(list);
            all.add(0, in.getLeftExpression());
            return negated(in.isNot(), call("in", at, all));
        } else if (node instanceof LikeExpression like
                && like.getLikeKeyWord().name().matches("I?LIKE")
                && !like.isUseBinary()) {
            return negated(
                    like.isNot(),
                    call(
                            like.getLikeKeyWord().name(),
                            at,
                            like.getLeftExpression(),
                            like.getRightExpression(),
                            like.getEscape()));
        } else if (node instanceof RegExpMatchOperator match) {
            String operator = match.getStringExpression();
            return negated(
                    operator.startsWith("!"),
                    call(operator.replace("!", ""), at, match.getLeftExpression(), match.getRightExpression()));
        } else if (node instanceof ComparisonOperator comparison) {
            String operator =
                    comparison.getStringExpression().replaceAll("\\s", "").replace("!=", "<>");
            return COMPARING.contains(operator)
                    ? call(operator, at, comparison.getLeftExpression(), comparison.getRightExpression())
                    : null;
        }
        return null;
    }

    private Syntax form(Expression node, int at) {
        if (node instanceof Addition || node instanceof Subtraction || node instanceof Concat) {
            return sum(node, at);
        } else if (node instanceof Multiplication || node instanceof Division || node instanceof Modulo) {
            BinaryExpression product = (BinaryExpression) node;
            return call(product.getStringExpression(), at, product.getLeftExpression(), product.getRightExpression());
        } else if (node instanceof SignedExpression signed && signed.getSign() != '~') {
            return signed.getExpression() instanceof LongValue
                    ? new Syntax.Literal(Numbers.literal(signed.toString()), at)
                    : call("sign " + signed.getSign(), at, signed.getExpression());
        } else if (node instanceof CastExpression cast
                && cast.getFormat() == null
                && cast.getColDataType() != null
                && (cast.keyword == null || cast.keyword.matches("(?i)|cast"))) {
            Syntax operand = convert(cast.getLeftExpression());
            return new Syntax.Cast(operand, TypeName.parse(cast.getColDataType().toString()), at);
        } else if (node instanceof CaseExpression choice) {
            List<@Nullable Expression> parts = new ArrayList<>();
            parts.add(choice.getSwitchExpression());
            for (WhenClause when : choice.getWhenClauses()) {
                parts.add(when.getWhenExpression());
                parts.add(when.getThenExpression());
            }
            parts.add(requireNonNullElse(choice.getElseExpression(), new NullValue()));
            return call(choice.getSwitchExpression() == null ? "case when" : "case of", at, parts);
        } else if (node instanceof ExtractExpression extract) {
            return call("extract", at, new StringValue(extract.getName()), extract.getExpression());
        } else if (node instanceof TimezoneExpression zoned
                && zoned.getTimezoneExpressions().size() == 1) {
            return swapped(call(
                    "timezone",
                    at,
                    zoned.getLeftExpression(),
                    zoned.getTimezoneExpressions().get(0)));
        } else if (node instanceof TrimFunction trim) {
            String side = String.valueOf(trim.getTrimSpecification());
            String name = side.equals("LEADING") ? "ltrim" : side.equals("TRAILING") ? "rtrim" : "btrim";
            Syntax.Call call = call(name, at, trim.getExpression(), trim.getFromExpression());
            return trim.isUsingFromKeyword() ? swapped(call) : call;
        } else if (node instanceof Function function && !function.isDistinct()) {
            return function(function, at);
        }
        throw new ExpressionException(
                at,
                node instanceof BitwiseXor
                        ? "write power(a, b) instead of a ^ b."
                        : "rules cannot evaluate this kind of SQL. docs/expressions.md lists what they can.");
    }

    private Syntax function(Function function, int at) {
        String name = function.getName().toLowerCase(Locale.ROOT);
        NamedExpressionList<?> named = function.getNamedParameters();
        if (named == null) {
            return call(name, at, function.getParameters() == null ? List.of() : function.getParameters());
        }
        List<Expression> arguments = new ArrayList<>(named);
        String form = name + String.join(" ", named.getNames()).toLowerCase(Locale.ROOT);
        return switch (form) {
            case "position in" -> swapped(call("strpos", at, arguments));
            case "substring from", "substring from for" -> call(name, at, arguments);
            case "substring for" -> call(name, at, arguments.get(0), new LongValue(1), arguments.get(1));
            default -> throw new ExpressionException(at, "separate the arguments of " + name + " by commas.");
        };
    }

    /** JSqlParser binds {@code ||} as tightly as a plus, and PostgreSQL less so. */
    private Syntax sum(Expression node, int at) {
        Deque<BinaryExpression> chain = new ArrayDeque<>();
        Expression first = node;
        while (first instanceof Addition || first instanceof Subtraction || first instanceof Concat) {
            descend();
            chain.push((BinaryExpression) first);
            first = ((BinaryExpression) first).getLeftExpression();
        }
        UnaryOperator<Syntax> joined = UnaryOperator.identity();
        Syntax sum = convert(first);
        for (BinaryExpression link : chain) {
            if (link instanceof Concat) {
                Syntax left = joined.apply(sum);
                String joiner = joiners.remove();
                joined = right -> new Syntax.Call(joiner, List.of(left, right), at);
                sum = convert(link.getRightExpression());
            } else {
                sum = new Syntax.Call(
                        link.getStringExpression(), List.of(sum, convert(link.getRightExpression())), sum.position());
            }
            depth--;
        }
        return joined.apply(sum);
    }

    private Syntax.Call call(String name, int at, @Nullable Expression... arguments) {
        return call(name, at, Arrays.asList(arguments));
    }

    /** Arguments that are absent are left out. */
    private Syntax.Call call(String name, int at, List<? extends @Nullable Expression> arguments) {
        List<Syntax> converted = new ArrayList<>();
        for (Expression argument : arguments) {
            if (argument != null) {
                converted.add(convert(argument));
            }
        }
        return new Syntax.Call(
                name.toLowerCase(Locale.ROOT),
                converted,
                at == 0 && !converted.isEmpty() ? converted.get(0).position() : at);
    }

    private static Syntax swapped(Syntax.Call call) {
        List<Syntax> arguments = new ArrayList<>(call.arguments());
        Collections.reverse(arguments);
        return new Syntax.Call(call.name(), arguments, call.position());
    }

    private static Syntax negated(boolean not, Syntax condition) {
        return not ? new Syntax.Call("not", List.of(condition), condition.position()) : condition;
    }

    private static Syntax text(String text, int at) {
        return new Syntax.Literal(Term.unknown(text), at);
    }
}
