package io.headwater.rules.sql;

import io.headwater.schematypes.ColumnType;
import io.headwater.schematypes.Evolution;
import io.headwater.schematypes.Special;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.temporal.ChronoField;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** Turns terms of one type into terms of another, as PostgreSQL does. */
final class Casts {
    private Casts() {}

    /**
     * An operand takes an enum as its label, and a timestamp with an offset as its point in time.
     *
     * @param ordered whether values are put in order, which for an enum is not that of its labels' text
     */
    static Term operand(Term term, boolean ordered) {
        if (term.type() instanceof ColumnType.Choice choice) {
            if (ordered) {
                throw new ExpressionException(
                        "rules do not put an enum's values in order. Use IN, or cast it to text.");
            }
            return term.typed(ColumnType.varchar(choice.length())).as(Kind.TEXT);
        }
        return term.type() instanceof ColumnType.ZonedTimestamp zoned
                ? Term.<java.time.OffsetDateTime>passing(
                        new ColumnType.Moment(zoned.digits()), term, java.time.OffsetDateTime::toInstant)
                : term;
    }

    /** What needs no CAST. */
    static Term implicit(Term term, Kind kind) {
        if (!term.kind.promotesTo(kind)) {
            throw new ExpressionException(
                    "expected " + kind + ", but this is " + term.kind + ". Change it, or add a CAST.");
        }
        return convert(term, kind);
    }

    /** A CAST, which rounds and cuts as it is told to. */
    static Term explicit(Term term, TypeName target) {
        Term converted = convert(term, target.kind());
        ColumnType type = target.type() != null ? target.type() : converted.type();
        if (target.kind() == Kind.INTERVAL) {
            return converted;
        }
        return Term.passing(type, converted, value -> fit(value, type)).foldedIf(term.isConstant());
    }

    /** Values of exactly this type, as a column holds them. */
    static Term exact(Term term, ColumnType type) {
        Kind kind = Kind.of(type);
        if (type instanceof ColumnType.Choice choice && !choice.many() && term.kind.promotesTo(Kind.TEXT)) {
            return Term.<String>passing(type, term, label -> {
                        if (!choice.labels().contains(label)) {
                            throw new ValueException("the value is not a label of " + type);
                        }
                        return label;
                    })
                    .foldedIf(term.isConstant());
        } else if (kind == Kind.OTHER) {
            if (!Evolution.widens(term.type(), type) && !(term.kind == Kind.UNKNOWN && term.value() == null)) {
                throw new ExpressionException("a column of type " + type + " takes only NULL or a column of its type.");
            }
            return term.typed(type);
        }
        boolean narrowed = term.kind == Kind.DECIMAL && kind == Kind.INTEGER;
        Term source = narrowed ? term : implicit(term, kind);
        if (!(type instanceof ColumnType.Decimal) && source.type().equals(type)) {
            return source;
        }
        Term.Unary<Object> keep = keeping(source.kind, type)::apply;
        return (narrowed ? Term.strict(type, source, keep) : Term.passing(type, source, keep))
                .foldedIf(term.isConstant());
    }

    /** Makes values of a kind into values of a type, and refuses those that this would change. */
    static UnaryOperator<Object> keeping(Kind from, ColumnType type) {
        Comparator<Object> order = Logic.order(from, isPadded(type));
        Kind to = Kind.of(type);
        return value -> {
            Object fitted = fit(from == to ? value : Numbers.convert(value, to), type);
            if (order.compare(value, from == to ? fitted : Numbers.convert(fitted, from)) != 0) {
                throw new ValueException("the value does not fit " + type);
            }
            return fitted;
        };
    }

    /** Whether a constant is a value of this type. */
    static boolean fits(Term constant, ColumnType type) {
        try {
            exact(constant, type);
            return true;
        } catch (ExpressionException e) {
            return false;
        }
    }

    /** The terms, all of the kind that the others become without a cast. */
    static List<Term> alike(List<Term> terms) {
        Kind kind = Kind.UNKNOWN;
        for (Term term : terms) {
            if (kind.promotesTo(term.kind)) {
                kind = term.kind;
            } else if (!term.kind.promotesTo(kind)) {
                throw new ExpressionException(kind + " and " + term.kind + " do not go together. Add a CAST.");
            }
        }
        Kind common = kind == Kind.UNKNOWN ? Kind.TEXT : kind;
        return terms.stream().map(term -> convert(term, common)).toList();
    }

    /** The narrowest type that holds the values of all these terms of one kind. */
    static ColumnType holding(List<Term> terms) {
        Kind kind = terms.get(0).kind;
        List<Term> valued = terms.stream()
                .filter(term -> !term.isConstant() || term.value() != null)
                .toList();
        return valued.stream()
                .map(Term::type)
                .reduce((a, b) -> wider(a, b, kind))
                .orElse(terms.get(0).type());
    }

    static boolean isPadded(ColumnType type) {
        return type instanceof ColumnType.Text text && text.fixed();
    }

    private static ColumnType wider(ColumnType a, ColumnType b, Kind kind) {
        if (Evolution.widens(a, b) || Evolution.widens(b, a)) {
            return Evolution.widens(a, b) ? b : a;
        } else if (a instanceof ColumnType.Decimal x && b instanceof ColumnType.Decimal y) {
            return Numbers.decimal(Math.max(Numbers.whole(x), Numbers.whole(y)), Math.max(x.scale(), y.scale()));
        } else if (kind == Kind.OTHER) {
            throw new ExpressionException(a + " and " + b + " do not go together.");
        }
        return kind.usual();
    }

    private static Term convert(Term term, Kind to) {
        return converted(term, to).as(to).foldedIf(term.isConstant());
    }

    private static Term converted(Term term, Kind to) {
        Kind from = term.kind;
        if (isPadded(term.type())) {
            int length = ((ColumnType.Text) term.type()).length();
            return converted(Term.passing(ColumnType.varchar(length), term, Texts::unpadded), to);
        } else if (from == to) {
            return term;
        } else if (from == Kind.UNKNOWN) {
            return literal((String) term.value(), to);
        } else if (to == Kind.TEXT) {
            return Term.lenient(ColumnType.TEXT, term, value -> Notation.print(value, from));
        } else if (from == Kind.TEXT) {
            return Term.<String>strict(to.usual(), term, text -> {
                Object value = Notation.parse(text, to);
                return value instanceof Special || to == Kind.INTERVAL ? value : fit(value, to.usual());
            });
        } else if (from.isNumber() && to.isNumber()) {
            ColumnType type = to == Kind.DECIMAL && term.type() instanceof ColumnType.Int integer
                    ? Numbers.decimal(
                            term.isConstant() && term.value() instanceof Long whole
                                    ? BigDecimal.valueOf(whole).precision()
                                    : integer.digits(),
                            0)
                    : to.usual();
            return Term.lenient(type, term, value -> Numbers.convert(value, to));
        } else if (from == Kind.BOOLEAN && to == Kind.INTEGER) {
            return Term.<Boolean>strict(ColumnType.INTEGER, term, truth -> truth ? 1L : 0L);
        } else if (from == Kind.INTEGER && to == Kind.BOOLEAN) {
            return Term.<Long>strict(ColumnType.BOOLEAN, term, whole -> whole != 0);
        } else if (from.hasDate() && (to.hasDate() || (to == Kind.TIME && from != Kind.DATE))) {
            return Term.passing(
                    Times.type(to, Times.digits(term.type())), term, value -> Times.as(to, Times.local(value)));
        } else if (from == Kind.JSON && (to.isNumber() || to == Kind.BOOLEAN)) {
            return converted(term.typed(ColumnType.TEXT).as(Kind.TEXT), to);
        }
        throw new ExpressionException(from + " cannot be cast to " + to + ".");
    }

    /** A literal keeps all the digits that it was given. */
    private static Term literal(@Nullable String text, Kind to) {
        if (to == Kind.OTHER && text != null) {
            throw new ExpressionException(
                    "expressions can only copy a column of this type, or test it for NULL. Cast it to text.");
        }
        try {
            Object value = text == null ? null : Notation.parse(text, to);
            if (value instanceof Long whole) {
                return Numbers.literal(whole.toString());
            }
            boolean fine = value instanceof java.time.temporal.Temporal time
                    && to != Kind.DATE
                    && time.get(ChronoField.NANO_OF_SECOND) % 1000 != 0;
            return Term.constant(fine ? Times.type(to, 9) : to.usual(), value);
        } catch (ValueException e) {
            throw new ExpressionException("'" + text + "' is not a valid " + to + ".");
        }
    }

    /** A value of the type's kind, rounded, cut or padded to the type. */
    private static Object fit(Object value, ColumnType type) {
        if (type instanceof ColumnType.Int integer) {
            return Numbers.within((Long) value, integer);
        } else if (type instanceof ColumnType.Decimal decimal) {
            BigDecimal rounded = ((BigDecimal) value).setScale(decimal.scale(), RoundingMode.HALF_UP);
            if (rounded.precision() > decimal.precision()) {
                throw new ValueException("a number is out of range for " + type);
            }
            return rounded;
        } else if (type instanceof ColumnType.Text text && text.length() != ColumnType.UNBOUNDED) {
            String cut = Texts.slice((String) value, 0, text.length());
            return text.fixed() ? cut + " ".repeat(text.length() - Texts.length(cut)) : cut;
        } else if (type instanceof ColumnType.Binary binary && binary.length() != ColumnType.UNBOUNDED) {
            byte[] bytes = (byte[]) value;
            return binary.fixed() || bytes.length > binary.length() ? Arrays.copyOf(bytes, binary.length()) : bytes;
        } else if (value instanceof LocalDateTime || value instanceof Instant || value instanceof LocalTime) {
            return Times.round(value, type);
        }
        return value;
    }
}
