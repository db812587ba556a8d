package io.headwater.operations.trace;

/** The key or the node is not one that can be traced. The message says what would be. */
public final class BadTraceException extends RuntimeException {
    private static final long serialVersionUID = 1L;

    BadTraceException(String message) {
        super(message);
    }
}
