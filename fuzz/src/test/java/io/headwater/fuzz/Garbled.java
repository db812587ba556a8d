package io.headwater.fuzz;

import java.nio.BufferUnderflowException;
import java.time.DateTimeException;
import java.util.NoSuchElementException;
import java.util.concurrent.Callable;

/**
 * The contract of a decoder whose input comes from a database's own protocol. A garbled message may stop the service
 * with a plain exception, but must not exhaust the heap or the stack, which the other services share.
 */
public final class Garbled {
    private Garbled() {}

    /** Null if the decoder refused. */
    public static <T> T read(Callable<T> decoder) throws Exception {
        try {
            return decoder.call();
        } catch (IndexOutOfBoundsException
                | BufferUnderflowException
                | IllegalArgumentException
                | IllegalStateException
                | ArithmeticException
                | NoSuchElementException
                | DateTimeException e) {
            return null;
        } catch (AssertionError e) {
            // Jazzer turns assertions on, and PostgreSQL's driver asserts that a numeric is well formed.
            if (e.getStackTrace()[0].getClassName().startsWith("org.postgresql.")) {
                return null;
            }
            throw e;
        }
    }
}
