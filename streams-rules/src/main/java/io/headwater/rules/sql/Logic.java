package io.headwater.rules.sql;

import io.headwater.schematypes.ColumnType;
import io.headwater.schematypes.Special;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.UUID;
import java.util.function.Function;
import java.util.function.IntPredicate;
import org.jspecify.annotations.Nullable;

/** Conditions, comparisons and choices, in three-valued logic. */
final class Logic {
    private static final ColumnType BOOLEAN = ColumnType.BOOLEAN;

    private Logic() {}

    static void define(Functions all) {
        all.add("and", 2, 2, a -> junction(a.as(0, Kind.BOOLEAN), a.as(1, Kind.BOOLEAN), false));
        all.add("or", 2, 2, a -> junction(a.as(0, Kind.BOOLEAN), a.as(1, Kind.BOOLEAN), true));
        all.add("not", 1, 1, a -> Term.<Boolean>strict(BOOLEAN, a.as(0, Kind.BOOLEAN), truth -> !truth));
        all.add("is null", 1, 1, a -> is(a.get(0), null));
        all.add("is true", 1, 1, a -> is(a.as(0, Kind.BOOLEAN), true));
        all.add("is false", 1, 1, a -> is(a.as(0, Kind.BOOLEAN), false));
        all.add("=", 2, 2, a -> compare(a.get(0), a.get(1), sign -> sign == 0));
        all.add("<>", 2, 2, a -> compare(a.get(0), a.get(1), sign -> sign != 0));
        all.add("<", 2, 2, a -> compare(a.get(0), a.get(1), sign -> sign < 0));
        all.add("<=", 2, 2, a -> compare(a.get(0), a.get(1), sign -> sign <= 0));
        all.add(">", 2, 2, a -> compare(a.get(0), a.get(1), sign -> sign > 0));
        all.add(">=", 2, 2, a -> compare(a.get(0), a.get(1), sign -> sign >= 0));
        all.add("between", 3, 3, Logic::between);
        all.add("is distinct from", 2, 2, Logic::distinct);
        all.add("in", 2, Functions.MANY, Logic::in);
        all.add("case when", 3, Functions.MANY, a -> choice(a, false));
        all.add("case of", 4, Functions.MANY, a -> choice(a, true));
        all.add("coalesce", 1, Functions.MANY, Logic::coalesce);
        all.add("nullif", 2, 2, Logic::nullIf);
        all.add("greatest", 1, Functions.MANY, a -> extreme(a, 1));
        all.add("least", 1, Functions.MANY, a -> extreme(a, -1));
    }

    /**
     * Orders values of one kind. Text goes by code point, and NaN is above all numbers.
     *
     * @param padded whether spaces at the end of text do not count
     */
    @SuppressWarnings("unchecked")
    static Comparator<Object> order(Kind kind, boolean padded) {
        Comparator<Object> order = switch (kind) {
            case TEXT ->
                padded
                        ? (a, b) -> Texts.compare(Texts.unpadded((String) a), Texts.unpadded((String) b))
                        : (a, b) -> Texts.compare((String) a, (String) b);
            // Adding zero makes a negative zero positive.
            case REAL, DOUBLE ->
                (a, b) -> Double.compare(((Number) a).doubleValue() + 0.0, ((Number) b).doubleValue() + 0.0);
            case BINARY -> (a, b) -> Arrays.compareUnsigned((byte[]) a, (byte[]) b);
            case UUID -> Comparator.comparing(Object::toString);
            case JSON, OTHER ->
                throw new ExpressionException("values of " + kind + " cannot be compared. Cast them to text.");
            default -> (a, b) -> ((Comparable<Object>) a).compareTo(b);
        };
        return (a, b) ->
                a instanceof Special || b instanceof Special ? Integer.compare(rank(a), rank(b)) : order.compare(a, b);
    }

    private static int rank(Object value) {
        if (!(value instanceof Special special)) {
            return 0;
        }
        double number = Numbers.approximate(special);
        return Double.isNaN(number) ? 2 : (int) Math.signum(number);
    }

    /** Terms made comparable, with their order. */
    private record Compared(List<Term> terms, Comparator<Object> order) {
        static Compared of(List<Term> given) {
            List<Term> terms = Casts.alike(given.size() == 2 ? Numbers.operands(given) : given);
            boolean padded = given.stream().anyMatch(term -> Casts.isPadded(term.type()))
                    && given.stream()
                            .noneMatch(term ->
                                    term.kind == Kind.TEXT && term.type().equals(ColumnType.TEXT));
            return new Compared(terms, Logic.order(terms.get(0).kind, padded));
        }
    }

    private static Term compare(Term left, Term right, IntPredicate holds) {
        Compared both = Compared.of(List.of(left, right));
        Comparator<Object> order = both.order;
        return Term.lenient(BOOLEAN, both.terms.get(0), both.terms.get(1), (a, b) -> holds.test(order.compare(a, b)));
    }

    private static Term between(Arguments a) {
        Compared low = Compared.of(List.of(a.get(0), a.get(1)));
        Compared high = Compared.of(List.of(a.get(0), a.get(2)));
        return junction(
                Term.lenient(BOOLEAN, low.terms.get(0), low.terms.get(1), (x, y) -> low.order.compare(x, y) >= 0),
                Term.lenient(BOOLEAN, high.terms.get(0), high.terms.get(1), (x, y) -> high.order.compare(x, y) <= 0),
                false);
    }

    /** AND or OR. The right side is not evaluated once the left has decided. */
    private static Term junction(Term left, Term right, Boolean deciding) {
        return Term.of(BOOLEAN, frame -> {
            Object a = left.code.run(frame);
            if (deciding.equals(a)) {
                return a;
            }
            Object b = right.code.run(frame);
            return a != null || deciding.equals(b) ? b : null;
        });
    }

    private static Term is(Term term, @Nullable Boolean wanted) {
        return Term.of(BOOLEAN, frame -> Objects.equals(wanted, term.code.run(frame)));
    }

    private static Term distinct(Arguments arguments) {
        Compared both = Compared.of(arguments.all());
        Term.Code[] sides = Term.codes(both.terms);
        return Term.of(BOOLEAN, frame -> {
            Object a = sides[0].run(frame);
            Object b = sides[1].run(frame);
            return (a == null || b == null) ? (a != null || b != null) : both.order.compare(a, b) != 0;
        });
    }

    private static Term in(Arguments arguments) {
        Compared all = Compared.of(arguments.all());
        Term.Code sought = all.terms.get(0).code;
        List<Term> list = all.terms.subList(1, all.terms.size());
        Term.Code[] varying =
                Term.codes(list.stream().filter(term -> !term.isConstant()).toList());
        Object[] sorted = list.stream()
                .filter(Term::isConstant)
                .map(Term::value)
                .filter(Objects::nonNull)
                .sorted(all.order)
                .toArray();
        boolean holdsNull = sorted.length + varying.length < list.size();
        return Term.of(BOOLEAN, frame -> {
            Object value = sought.run(frame);
            if (value == null || Arrays.binarySearch(sorted, value, all.order) >= 0) {
                return value == null ? null : true;
            }
            boolean unknown = holdsNull;
            for (Term.Code code : varying) {
                Object other = code.run(frame);
                if (other != null && all.order.compare(value, other) == 0) {
                    return true;
                }
                unknown |= other == null;
            }
            return unknown ? null : false;
        });
    }

    /** The arguments are the subject, if there is one, then pairs of WHEN and THEN, then the ELSE. */
    private static Term choice(Arguments a, boolean subject) {
        List<Term> conditions = new ArrayList<>();
        List<Term> given = new ArrayList<>();
        for (int i = subject ? 1 : 0; i < a.size() - 1; i += 2) {
            conditions.add(subject ? compare(a.get(0), a.get(i), sign -> sign == 0) : a.as(i, Kind.BOOLEAN));
            given.add(a.get(i + 1));
        }
        given.add(a.get(a.size() - 1));
        Term.Code[] tests = Term.codes(conditions);
        return oneOf(given, results -> frame -> {
            int chosen = 0;
            while (chosen < tests.length && !Boolean.TRUE.equals(tests[chosen].run(frame))) {
                chosen++;
            }
            return results[chosen].run(frame);
        });
    }

    private static Term coalesce(Arguments arguments) {
        return oneOf(arguments.all(), results -> frame -> {
            Object value = null;
            for (int i = 0; value == null && i < results.length; i++) {
                value = results[i].run(frame);
            }
            return value;
        });
    }

    private static Term nullIf(Arguments arguments) {
        Compared both = Compared.of(arguments.all());
        Term first = both.terms.get(0);
        Term.Code second = both.terms.get(1).code;
        Term result = Term.of(first.type(), frame -> {
                    Object a = first.code.run(frame);
                    Object b = second.run(frame);
                    return a != null && b != null && both.order.compare(a, b) == 0 ? null : a;
                })
                .as(first.kind);
        // A real is compared as a double, but stays a real.
        return arguments.get(0).kind == Kind.REAL ? Casts.explicit(result, new TypeName(Kind.REAL, null)) : result;
    }

    private static Term extreme(Arguments arguments, int direction) {
        Comparator<Object> order = order(Casts.alike(arguments.all()).get(0).kind, false);
        return oneOf(arguments.all(), results -> frame -> {
            Object best = null;
            for (Term.Code result : results) {
                Object value = result.run(frame);
                if (value != null && (best == null || Integer.signum(order.compare(value, best)) == direction)) {
                    best = value;
                }
            }
            return best;
        });
    }

    /** A term whose value is that of one of the given terms. */
    private static Term oneOf(List<Term> given, Function<Term.Code[], Term.Code> choosing) {
        List<Term> results = Casts.alike(given);
        return Term.of(Casts.holding(results), choosing.apply(Term.codes(results)))
                .as(results.get(0).kind);
    }
}
