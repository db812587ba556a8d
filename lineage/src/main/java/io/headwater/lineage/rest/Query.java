package io.headwater.lineage.rest;

import io.headwater.lineage.event.Times;
import io.javalin.http.BadRequestResponse;
import io.javalin.http.Context;
import java.time.DateTimeException;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** A request's query parameters. A wrong one gets a 400 that says what is allowed; an empty one counts as absent. */
record Query(Context context) {
    static final int MOST_NODES = 200_000;

    @Nullable
    String text(String name) {
        String value = context.queryParam(name);
        return value == null || value.isEmpty() ? null : value;
    }

    int number(String name, int least, int most, int otherwise) {
        String value = text(name);
        if (value == null) {
            return otherwise;
        }
        try {
            int number = Integer.parseInt(value);
            if (least <= number && number <= most) {
                return number;
            }
        } catch (NumberFormatException e) {
            // Refused below, like a number that is out of range.
        }
        throw wrong(name, "a whole number from " + least + (most == Integer.MAX_VALUE ? " up" : " to " + most));
    }

    int limit(int otherwise) {
        return number("limit", 1, MOST_NODES, otherwise);
    }

    /** The first choice is the default. */
    String choice(String name, String... choices) {
        String value = text(name);
        String choice = value == null ? choices[0] : value.toLowerCase(Locale.ROOT);
        if (!List.of(choices).contains(choice)) {
            throw wrong(name, "one of " + String.join(", ", choices));
        }
        return choice;
    }

    /** A flag without a value, as in {@code ?drop}, is set. */
    boolean flag(String name) {
        return context.queryParam(name) != null && choice(name, "true", "false").equals("true");
    }

    @Nullable
    Long time(String name) {
        String value = text(name);
        try {
            // The plus sign of an offset arrives as a space unless the client has encoded it.
            return value == null ? null : Times.parse(value.replace(' ', '+'));
        } catch (DateTimeException e) {
            throw wrong(name, "a time such as 2027-01-02T08:00:00Z");
        }
    }

    private static BadRequestResponse wrong(String name, String allowed) {
        return new BadRequestResponse("The parameter " + name + " must be " + allowed + ".");
    }
}
