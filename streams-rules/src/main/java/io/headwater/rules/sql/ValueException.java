package io.headwater.rules.sql;

/** An expression has no value for one row. The message is a reason that quotes no value. */
public final class ValueException extends RuntimeException {
    private static final long serialVersionUID = 1L;

    public ValueException(String reason) {
        super(reason, null, false, false);
    }
}
