package io.headwater.rules.sql;

/** An expression is wrong, whatever the row. */
public final class ExpressionException extends RuntimeException {
    private static final long serialVersionUID = 1L;

    private final int position;

    ExpressionException(String causeAndCure) {
        this(0, causeAndCure);
    }

    ExpressionException(int position, String causeAndCure) {
        super(causeAndCure);
        this.position = position;
    }

    /** The character at which the mistake begins, counted from 1. */
    public int position() {
        return Math.max(1, position);
    }

    /** This mistake, at that position unless it already has one. */
    ExpressionException at(int outer) {
        return position > 0 ? this : new ExpressionException(outer, String.valueOf(getMessage()));
    }
}
