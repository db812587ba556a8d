package io.headwater.rules.sql;

import static java.util.Objects.requireNonNull;

import io.headwater.schematypes.ColumnType;
import io.headwater.schematypes.ColumnType.Decimal;
import io.headwater.schematypes.ColumnType.Int;
import io.headwater.schematypes.Special;
import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import java.util.List;
import java.util.function.DoubleUnaryOperator;
import java.util.function.LongUnaryOperator;
import java.util.function.UnaryOperator;

/** Arithmetic. Integers and decimals are exact, and overflow is an error. */
final class Numbers {
    /** PostgreSQL's limits: a declared precision, digits before the point, and digits after it. */
    static final int MAX_PRECISION = 1000;

    static final int MAX_DIGITS = 131_072;
    private static final int MAX_SCALE = 16_383;

    private Numbers() {}

    static void define(Functions all) {
        all.add("+,-,*,/,%", 2, 2, a -> arithmetic(a, a.call().name().charAt(0)));
        all.add("mod", 2, 2, a -> arithmetic(a, '%'));
        all.add("sign +", 1, 1, Numbers::number);
        all.add(
                "sign -",
                1,
                1,
                a -> a.get(0).kind == Kind.INTERVAL
                        ? Term.strict(ColumnType.TEXT, a.get(0), Interval::negated)
                                .as(Kind.INTERVAL)
                        : unary(number(a), Math::negateExact, BigDecimal::negate, x -> -x));
        all.add("abs", 1, 1, a -> unary(number(a), Math::absExact, BigDecimal::abs, Math::abs));
        all.add("round", 1, 2, a -> rounding(a, RoundingMode.HALF_UP, Math::rint));
        all.add("trunc", 1, 2, a -> rounding(a, RoundingMode.DOWN, x -> x < 0 ? Math.ceil(x) : Math.floor(x)));
        all.add("ceil,ceiling", 1, 1, a -> rounding(a, RoundingMode.CEILING, Math::ceil));
        all.add("floor", 1, 1, a -> rounding(a, RoundingMode.FLOOR, Math::floor));
        all.add(
                "sign",
                1,
                1,
                a -> number(a).kind.isFloat()
                        ? floating(a, x -> Math.signum(x) + 0.0)
                        : Term.lenient(
                                decimal(1, 0),
                                a.as(0, Kind.DECIMAL),
                                x -> x instanceof BigDecimal decimal
                                        ? BigDecimal.valueOf(decimal.signum())
                                        : convert(Math.signum(approximate(x)), Kind.DECIMAL)));
        all.add(
                "div",
                2,
                2,
                a -> Term.<BigDecimal, BigDecimal>strict(
                        ColumnType.NUMERIC,
                        a.as(0, Kind.DECIMAL),
                        a.as(1, Kind.DECIMAL),
                        (x, y) -> x.divide(divisor(y), 0, RoundingMode.DOWN)));
        all.add("sqrt", 1, 1, a -> floating(a, StrictMath::sqrt));
        all.add("exp", 1, 1, a -> floating(a, StrictMath::exp));
        all.add("ln", 1, 1, a -> floating(a, StrictMath::log));
        all.add("log10", 1, 1, a -> floating(a, StrictMath::log10));
        all.add(
                "power,pow",
                2,
                2,
                a -> Term.<Double, Double>strict(
                        ColumnType.DOUBLE,
                        a.as(0, Kind.DOUBLE),
                        a.as(1, Kind.DOUBLE),
                        (x, y) -> finite(StrictMath.pow(x, y), x, y)));
    }

    static Term literal(String digits) {
        BigDecimal value;
        try {
            value = (BigDecimal) Notation.parse(digits, Kind.DECIMAL);
        } catch (ValueException e) {
            throw new ExpressionException("this number is out of range.");
        }
        int bits = value.toBigInteger().bitLength();
        if (digits.matches("[+-]?\\d+") && bits < Long.SIZE) {
            return Term.constant(bits < Integer.SIZE ? ColumnType.INTEGER : ColumnType.BIGINT, value.longValue());
        }
        return Term.constant(decimal(Math.max(0, value.precision() - value.scale()), value.scale()), value);
    }

    /** The type with so many digits before and after the point. */
    static ColumnType decimal(int whole, int scale) {
        return whole + scale > MAX_PRECISION ? ColumnType.NUMERIC : new Decimal(Math.max(1, whole + scale), scale);
    }

    static int whole(Decimal type) {
        return type.precision() - type.scale();
    }

    static Long within(Long value, Int type) {
        if (value < type.min() || value > type.max()) {
            throw new ValueException("a number is out of range for " + type);
        }
        return value;
    }

    static BigDecimal bounded(BigDecimal value) {
        if (value.scale() > MAX_SCALE || value.precision() - value.scale() > MAX_DIGITS) {
            throw new ArithmeticException();
        }
        return value.scale() < 0 ? value.setScale(0) : value;
    }

    /** A number, or a special value that stands for one, as a double. */
    static double approximate(Object value) {
        if (value instanceof Special given) {
            Special special = Notation.special(given.text());
            if (special != null) {
                return special.equals(Special.NAN)
                        ? Double.NaN
                        : special.equals(Special.INFINITY) ? Double.POSITIVE_INFINITY : Double.NEGATIVE_INFINITY;
            }
        }
        return ((Number) Term.ordinary(value)).doubleValue();
    }

    /** A number as one of another kind. */
    static Object convert(Object value, Kind to) {
        if (to.isFloat()) {
            double wide = approximate(value);
            Number result = to == Kind.DOUBLE
                    ? (Number) wide
                    : (Number) (value instanceof Number number ? number.floatValue() : (float) wide);
            boolean wasFinite = value instanceof BigDecimal || Double.isFinite(wide);
            boolean wasZero = value instanceof BigDecimal decimal ? decimal.signum() == 0 : wide == 0;
            if (wasFinite != Double.isFinite(result.doubleValue()) || wasZero != (result.doubleValue() == 0)) {
                throw new ArithmeticException();
            }
            return result;
        } else if (value instanceof Long whole) {
            return to == Kind.INTEGER ? whole : BigDecimal.valueOf(whole);
        } else if (value instanceof BigDecimal decimal) {
            return to == Kind.INTEGER
                    ? decimal.setScale(0, RoundingMode.HALF_UP).longValueExact()
                    : decimal;
        }
        double number = approximate(value);
        if (!Double.isFinite(number)) {
            Special special = requireNonNull(Notation.special(Double.toString(number)));
            return to == Kind.INTEGER ? Term.ordinary(special) : special;
        }
        return to == Kind.INTEGER
                ? new BigDecimal(Math.rint(number)).longValueExact()
                : bounded(new BigDecimal(
                                number, new MathContext(value instanceof Float ? 6 : 15, RoundingMode.HALF_EVEN))
                        .stripTrailingZeros());
    }

    /** An operator takes a real beside any other number as a double. */
    static List<Term> operands(List<Term> two) {
        Kind a = two.get(0).kind;
        Kind b = two.get(1).kind;
        return a != b && a.isNumber() && b.isNumber() && (a == Kind.REAL || b == Kind.REAL)
                ? two.stream().map(term -> Casts.implicit(term, Kind.DOUBLE)).toList()
                : two;
    }

    private static Term number(Arguments a) {
        return a.get(0).kind.isNumber() ? a.get(0) : a.as(0, Kind.DECIMAL);
    }

    private static Term arithmetic(Arguments a, char operator) {
        if (a.all().stream().anyMatch(term -> !term.kind.isNumber() && term.kind != Kind.UNKNOWN)) {
            return Times.arithmetic(a, operator);
        }
        List<Term> both = Casts.alike(operands(a.all()));
        Term left = both.get(0);
        Term right = both.get(1);
        if (left.kind == Kind.INTEGER) {
            Int type = signed(Math.max(((Int) left.type()).signedBits(), ((Int) right.type()).signedBits()));
            return Term.<Long, Long>strict(type, left, right, (x, y) -> within(whole(x, operator, y), type));
        } else if (left.kind == Kind.DECIMAL) {
            return Term.lenient(
                    type(left.type(), operator, right.type()),
                    left,
                    right,
                    (x, y) -> x instanceof BigDecimal p && y instanceof BigDecimal q
                            ? exact(p, operator, q)
                            : special(x, operator, y));
        } else if (left.kind.isFloat() && operator != '%') {
            return Term.lenient(
                    left.type(),
                    left,
                    right,
                    (x, y) -> convert(floating(approximate(x), operator, approximate(y)), left.kind));
        }
        throw a.mismatch();
    }

    private static Int signed(int bits) {
        return new Int(bits <= 16 ? 16 : bits <= 32 ? 32 : 64, false);
    }

    private static long whole(long x, char operator, long y) {
        if (y == 0 && (operator == '/' || operator == '%')) {
            throw divisionByZero();
        }
        return switch (operator) {
            case '+' -> Math.addExact(x, y);
            case '-' -> Math.subtractExact(x, y);
            case '*' -> Math.multiplyExact(x, y);
            case '/' -> y == -1 ? Math.negateExact(x) : x / y;
            default -> x % y;
        };
    }

    private static ColumnType type(ColumnType left, char operator, ColumnType right) {
        if (operator == '/' || !(left instanceof Decimal a) || !(right instanceof Decimal b)) {
            return ColumnType.NUMERIC;
        }
        return operator == '*'
                ? decimal(whole(a) + whole(b), a.scale() + b.scale())
                : decimal(Math.max(whole(a), whole(b)) + (operator == '%' ? 0 : 1), Math.max(a.scale(), b.scale()));
    }

    private static BigDecimal exact(BigDecimal x, char operator, BigDecimal y) {
        return bounded(
                switch (operator) {
                    case '+' -> x.add(y);
                    case '-' -> x.subtract(y);
                    case '*' -> x.multiply(y);
                    case '/' -> x.divide(divisor(y), quotientScale(x, y), RoundingMode.HALF_UP);
                    default -> x.remainder(divisor(y)).setScale(Math.max(x.scale(), y.scale()));
                });
    }

    private static Object special(Object x, char operator, Object y) {
        if (operator == '%') {
            return x instanceof BigDecimal && Double.isInfinite(approximate(y)) ? x : Special.NAN;
        }
        return convert(floating(approximate(x), operator, approximate(y)), Kind.DECIMAL);
    }

    /** PostgreSQL gives a quotient at least 16 significant digits, and estimates them in groups of four. */
    private static int quotientScale(BigDecimal x, BigDecimal y) {
        int weight = weight(x) - weight(y) - (firstGroup(x) <= firstGroup(y) ? 1 : 0);
        return Math.min(MAX_PRECISION, Math.max(Math.max(16 - 4 * weight, 0), Math.max(x.scale(), y.scale())));
    }

    private static int weight(BigDecimal value) {
        return value.signum() == 0 ? 0 : Math.floorDiv(value.precision() - value.scale() - 1, 4);
    }

    private static int firstGroup(BigDecimal value) {
        return value.abs().scaleByPowerOfTen(-4 * weight(value)).intValue();
    }

    private static BigDecimal divisor(BigDecimal value) {
        if (value.signum() == 0) {
            throw divisionByZero();
        }
        return value;
    }

    private static double floating(double x, char operator, double y) {
        if (operator == '/' && y == 0 && !Double.isNaN(x)) {
            throw divisionByZero();
        }
        double result = switch (operator) {
            case '+' -> x + y;
            case '-' -> x - y;
            case '*' -> x * y;
            default -> x / y;
        };
        if (result == 0 && x != 0 && y != 0 && Double.isFinite(y) && (operator == '*' || operator == '/')) {
            throw new ArithmeticException();
        }
        return finite(result, x, y);
    }

    private static double finite(double result, double x, double y) {
        if (!Double.isFinite(result) && Double.isFinite(x) && Double.isFinite(y)) {
            throw new ArithmeticException();
        }
        return result;
    }

    private static Term floating(Arguments a, DoubleUnaryOperator function) {
        return Term.<Double>strict(ColumnType.DOUBLE, a.as(0, Kind.DOUBLE), x -> {
            double result = function.applyAsDouble(x);
            // The root or logarithm of minus infinity is as wrong as that of minus one.
            return finite(result, Double.isNaN(result) && !x.isNaN() ? 0 : x, 0);
        });
    }

    private static Term unary(
            Term term, LongUnaryOperator whole, UnaryOperator<BigDecimal> exact, DoubleUnaryOperator floating) {
        if (term.type() instanceof Int given) {
            Int type = signed(given.signedBits());
            return Term.<Long>strict(type, term, x -> within(whole.applyAsLong(x), type));
        }
        return Term.lenient(
                term.type(),
                term,
                x -> x instanceof BigDecimal decimal
                        ? exact.apply(decimal)
                        : convert(floating.applyAsDouble(approximate(x)), term.kind));
    }

    /** Unlike in PostgreSQL, an integer is rounded as a decimal, since a double would lose its digits. */
    private static Term rounding(Arguments a, RoundingMode mode, DoubleUnaryOperator floating) {
        if (a.size() == 1 && a.get(0).kind.isFloat()) {
            return floating(a, floating);
        }
        Term value = a.as(0, Kind.DECIMAL);
        Term places = a.size() == 1 ? literal("0") : a.integer(1);
        ColumnType type =
                value.type() instanceof Decimal given && places.isConstant() && places.value() instanceof Long count
                        ? decimal(whole(given) + (mode == RoundingMode.DOWN ? 0 : 1), Math.max(0, clamp(count)))
                        : ColumnType.NUMERIC;
        return Term.lenient(
                type,
                value,
                places,
                (x, count) ->
                        x instanceof BigDecimal decimal ? bounded(decimal.setScale(clamp((Long) count), mode)) : x);
    }

    private static int clamp(long places) {
        return (int) Math.max(-MAX_SCALE, Math.min(MAX_SCALE, places));
    }

    private static ValueException divisionByZero() {
        return new ValueException("division by zero");
    }
}
