package io.headwater.fuzz;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.List;

/** A decoder with its contract. */
public interface Target {
    /** Inputs to begin from: some that are valid, and each that has once found a fault. */
    List<byte[]> seeds() throws Exception;

    /** Returns if the decoder reads the input rightly, or refuses it in the way that it promises. */
    void take(byte[] input) throws Exception;

    static List<byte[]> texts(String... texts) {
        return List.of(texts).stream().map(text -> text.getBytes(UTF_8)).toList();
    }

    static void require(boolean holds, String promise) {
        if (!holds) {
            throw new AssertionError(promise);
        }
    }
}
