package io.headwater.runtime;

/** A fault that is expected to go away when the service starts again from what is stored. */
public final class PassingFault extends RuntimeException {
    private static final long serialVersionUID = 1L;

    public PassingFault(String message) {
        super(message);
    }
}
