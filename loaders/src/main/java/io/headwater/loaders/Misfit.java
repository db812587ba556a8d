package io.headwater.loaders;

import io.headwater.schematypes.HeadwaterException;

/** Records that their table cannot take, and that a later snapshot makes needless. They stay in the topic. */
final class Misfit extends HeadwaterException {
    private static final long serialVersionUID = 1L;

    Misfit(String reason, Throwable cause) {
        super(reason, cause);
    }
}
