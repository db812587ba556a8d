package io.headwater.schematypes;

import org.jspecify.annotations.Nullable;

/**
 * A fault that trying again will not cure. Its message is complete for a user: it names the action, the object, the
 * cause and the cure, and holds no credentials and no row values beyond the key.
 */
public class HeadwaterException extends RuntimeException {
    private static final long serialVersionUID = 1L;

    public HeadwaterException(String message) {
        super(message);
    }

    public HeadwaterException(String message, @Nullable Throwable cause) {
        super(message, cause);
    }
}
