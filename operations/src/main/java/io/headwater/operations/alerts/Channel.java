package io.headwater.operations.alerts;

/** A way to tell people. Its address and credentials are secret, and appear in no message. */
public interface Channel {
    /** Its key in the pipeline file. */
    String name();

    /** Returns once the other side has taken the notice. */
    void deliver(Alert alert, Notice notice) throws Undelivered, InterruptedException;

    /** It has no cause, since the messages of libraries and servers quote addresses. */
    final class Undelivered extends Exception {
        private static final long serialVersionUID = 1;

        Undelivered(String reason) {
            super(reason);
        }
    }
}
