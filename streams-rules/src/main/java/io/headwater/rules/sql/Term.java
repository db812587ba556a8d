package io.headwater.rules.sql;

import io.headwater.schematypes.ColumnType;
import io.headwater.schematypes.Special;
import java.time.DateTimeException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A typed and compiled expression. Safe for many threads. */
public final class Term {
    /** Ends an evaluation that reads a value which the source could not give. */
    @SuppressWarnings("StaticAssignmentOfThrowable") // It has no stack trace, and never leaves this class.
    private static final ValueException UNAVAILABLE = new ValueException("a value is unavailable");

    @SuppressWarnings("NullAway") // A constant reads nothing.
    private static final Frame NO_ROW = new Frame(new Object[0], null);

    final Kind kind;
    final Code code;
    private final ColumnType type;
    private final boolean constant;

    /** Computes a value, which may be NULL or special. */
    public interface Code {
        @Nullable
        Object run(Frame frame);
    }

    interface Unary<A> {
        @Nullable
        Object apply(A a);
    }

    interface Binary<A, B> {
        @Nullable
        Object apply(A a, B b);
    }

    interface Variadic {
        @Nullable
        Object apply(Object[] values);
    }

    private Term(Kind kind, ColumnType type, Code code, boolean constant) {
        this.kind = kind;
        this.type = type;
        this.code = code;
        this.constant = constant;
    }

    /** The value in a slot of the frame. */
    public static Term slot(ColumnType type, int index) {
        return of(type, frame -> available(frame.slots()[index]));
    }

    /** A column of the old row, which is NULL where the record has none. */
    public static Term old(ColumnType type, int index) {
        return of(type, frame -> {
            @Nullable Object[] before = frame.change().before();
            return before == null ? null : available(before[index]);
        });
    }

    static Term of(ColumnType type, Code code) {
        return new Term(Kind.of(type), type, code, false);
    }

    static Term constant(ColumnType type, @Nullable Object value) {
        return new Term(Kind.of(type), type, frame -> value, true);
    }

    /** A quoted literal, or NULL. */
    static Term unknown(@Nullable String text) {
        return constant(ColumnType.TEXT, text).as(Kind.UNKNOWN);
    }

    /** A function that is NULL if its argument is, and refuses special values. */
    @SuppressWarnings("unchecked")
    static <A> Term strict(ColumnType type, Term a, Unary<A> function) {
        Code first = a.code;
        return of(type, frame -> {
            Object x = first.run(frame);
            return x == null ? null : function.apply((A) ordinary(x));
        });
    }

    @SuppressWarnings("unchecked")
    static <A, B> Term strict(ColumnType type, Term a, Term b, Binary<A, B> function) {
        return lenient(type, a, b, (x, y) -> function.apply((A) ordinary(x), (B) ordinary(y)));
    }

    static Term strict(ColumnType type, List<Term> arguments, Variadic function) {
        Code[] codes = codes(arguments);
        return of(type, frame -> {
            Object[] values = new Object[codes.length];
            boolean absent = false;
            for (int i = 0; i < codes.length; i++) {
                Object value = codes[i].run(frame);
                if (value == null) {
                    absent = true;
                } else {
                    values[i] = ordinary(value);
                }
            }
            return absent ? null : function.apply(values);
        });
    }

    /** A function that is NULL if its argument is, and is given special values. */
    static Term lenient(ColumnType type, Term a, Unary<Object> function) {
        Code first = a.code;
        return of(type, frame -> {
            Object x = first.run(frame);
            return x == null ? null : function.apply(x);
        });
    }

    static Term lenient(ColumnType type, Term a, Term b, Binary<Object, Object> function) {
        Code first = a.code;
        Code second = b.code;
        return of(type, frame -> {
            Object x = first.run(frame);
            Object y = second.run(frame);
            return x == null || y == null ? null : function.apply(x, y);
        });
    }

    /** A function that leaves NULL and special values as they are. */
    @SuppressWarnings("unchecked")
    static <A> Term passing(ColumnType type, Term a, Unary<A> function) {
        Code first = a.code;
        return of(type, frame -> {
            Object x = first.run(frame);
            return x == null || x instanceof Special ? x : function.apply((A) x);
        });
    }

    static Code[] codes(List<Term> terms) {
        return terms.stream().map(term -> term.code).toArray(Code[]::new);
    }

    static Object ordinary(Object value) {
        if (value instanceof Special) {
            throw new ValueException("a special value, such as NaN or infinity, cannot be computed with");
        }
        return value;
    }

    private static @Nullable Object available(@Nullable Object value) {
        if (value instanceof Special && value.equals(Special.UNAVAILABLE)) {
            throw UNAVAILABLE;
        }
        return value;
    }

    public ColumnType type() {
        return type;
    }

    /**
     * The value for one row; {@link Special#UNAVAILABLE} if it rests on such a value.
     *
     * @throws ValueException if there is none
     */
    @SuppressWarnings("ReferenceEquality")
    public @Nullable Object evaluate(Frame frame) {
        try {
            return code.run(frame);
        } catch (ValueException e) {
            if (e == UNAVAILABLE) {
                return Special.UNAVAILABLE;
            }
            throw e;
        } catch (ArithmeticException e) {
            throw new ValueException("a number is out of range");
        } catch (DateTimeException e) {
            throw new ValueException("a date or time is out of range");
        }
    }

    /** The same, with the kind that its column type cannot tell. */
    Term as(Kind other) {
        return new Term(other, type, code, constant);
    }

    /** The same values, known to be of another type of their kind. */
    Term typed(ColumnType other) {
        return new Term(kind, other, code, constant);
    }

    boolean isConstant() {
        return constant;
    }

    /** The value of a term that reads no row. */
    @Nullable
    Object value() {
        try {
            return evaluate(NO_ROW);
        } catch (ValueException e) {
            throw new ExpressionException(e.getMessage() + ".");
        }
    }

    /** This term, computed now, if all that it is made from is constant. */
    Term foldedIf(boolean fromConstants) {
        return fromConstants && !constant ? constant(type, value()).as(kind) : this;
    }
}
