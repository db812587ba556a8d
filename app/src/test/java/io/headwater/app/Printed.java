package io.headwater.app;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.PrintWriter;
import java.io.StringWriter;

/** The exit code of a {@code headwater} command that ran in this JVM, and what it printed. */
public record Printed(int code, String out, String err) {
    public static Printed by(String... arguments) {
        StringWriter out = new StringWriter();
        StringWriter err = new StringWriter();
        int code = Main.commandLine(arguments)
                .setOut(new PrintWriter(out))
                .setErr(new PrintWriter(err))
                .execute(arguments);
        return new Printed(code, out.toString(), err.toString());
    }

    /** Asserts the exit code, and returns all that was printed. */
    public String exits(int expected) {
        assertThat(code).as(out + err).isEqualTo(expected);
        return out + err;
    }
}
