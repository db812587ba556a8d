package io.headwater.runtime;

import java.nio.charset.StandardCharsets;
import java.util.UUID;

/** Keeps names apart that had to be shortened or simplified. */
public final class Fingerprint {
    private Fingerprint() {}

    /** Eight hexadecimal digits that depend on the whole text. */
    public static String of(String text) {
        return UUID.nameUUIDFromBytes(text.getBytes(StandardCharsets.UTF_8))
                .toString()
                .substring(0, 8);
    }
}
