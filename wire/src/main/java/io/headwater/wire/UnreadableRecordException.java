package io.headwater.wire;

import io.headwater.schematypes.HeadwaterException;
import org.jspecify.annotations.Nullable;

/** A Kafka record is not a change. The message is a reason, to follow a sentence that says which record. */
public final class UnreadableRecordException extends HeadwaterException {
    private static final long serialVersionUID = 1L;

    public UnreadableRecordException(String reason, @Nullable Throwable cause) {
        super(reason, cause);
    }
}
