package io.headwater.lineage.event;

/** Says which field of an event is wrong. It never quotes a value, which might be a secret. */
public final class MalformedEventException extends RuntimeException {
    private static final long serialVersionUID = 1L;

    public MalformedEventException(String problem) {
        super(problem, null, false, false);
    }
}
