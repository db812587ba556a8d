package io.headwater.app.pipeline;

import java.util.List;

/** A file has mistakes. Each line of the message names one, with its file and line. */
public final class BadFileException extends RuntimeException {
    private static final long serialVersionUID = 1L;

    public BadFileException(String mistake) {
        super(mistake);
    }

    BadFileException(List<String> mistakes) {
        super(String.join("\n", mistakes));
    }
}
