package io.headwater.runtime;

import io.headwater.schematypes.HeadwaterException;
import java.io.UncheckedIOException;
import java.sql.SQLException;
import java.sql.SQLRecoverableException;
import java.sql.SQLTransientException;
import java.util.List;
import java.util.Objects;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.errors.ApplicationRecoverableException;
import org.apache.kafka.common.errors.AuthorizationException;
import org.apache.kafka.common.errors.InvalidTxnStateException;
import org.apache.kafka.common.errors.RetriableException;
import org.apache.kafka.common.errors.TransactionAbortableException;

/** Tells faults that pass from those that last, and puts them into words. */
public final class Faults {
    /**
     * Lost connection, deadlock or serialization failure, lack of resources, object in use, lock timeout, shutdown,
     * and a statement or session that somebody has ended.
     */
    private static final Pattern PASSING_SQL_STATE =
            Pattern.compile("08.*|25P03|40.*|53.*|55006|55P03|57014|57P0[1235]|70100");

    private static final int DEEPEST_CAUSE = 20;

    private Faults() {}

    /** Whether the same work may succeed later, with nothing changed by the user. */
    public static boolean passing(Throwable fault) {
        for (Throwable cause : causes(fault)) {
            if (cause instanceof HeadwaterException) {
                return false;
            }
            if (cause instanceof PassingFault
                    || cause instanceof UncheckedIOException
                    || cause instanceof RetriableException
                    || cause instanceof ApplicationRecoverableException
                    || cause instanceof TransactionAbortableException
                    || cause instanceof InvalidTxnStateException
                    || cause instanceof SQLTransientException
                    || cause instanceof SQLRecoverableException
                    || PASSING_SQL_STATE.matcher(sqlState(cause)).matches()) {
                return true;
            }
        }
        return false;
    }

    /** Whether a database or a schema registry did not answer at all, as opposed to a connection that broke. */
    public static boolean unreachable(Throwable fault) {
        return causes(fault).stream()
                .anyMatch(cause ->
                        cause instanceof UncheckedIOException || sqlState(cause).equals("08001"));
    }

    /** Whether its message says enough. Anything else is a bug, and is logged with its stack trace. */
    public static boolean foreseen(Throwable fault) {
        return causes(fault).stream().anyMatch(Faults::speaksForItself) || root(fault) instanceof KafkaException;
    }

    /** One or more sentences for a user. */
    public static String describe(Throwable fault) {
        Throwable root = root(fault);
        String text = causes(fault).stream()
                .filter(Faults::speaksForItself)
                .findFirst()
                .map(cause -> cause instanceof SQLException ? firstLine(cause) : String.valueOf(cause.getMessage()))
                .orElseGet(() -> root instanceof KafkaException ? "Kafka: " + firstLine(root) : root.toString())
                .strip();
        return (text.matches("(?s).*[.;?]") ? text : text + ".")
                + (root instanceof AuthorizationException
                        ? " Give this user the ACLs that docs/security.md lists."
                        : "");
    }

    private static boolean speaksForItself(Throwable cause) {
        return cause instanceof HeadwaterException
                || cause instanceof PassingFault
                || cause instanceof SQLException
                || cause instanceof UncheckedIOException;
    }

    /** Further lines of a database's message quote statements and rows. */
    private static String firstLine(Throwable cause) {
        return String.valueOf(cause.getMessage()).lines().findFirst().orElse("");
    }

    private static String sqlState(Throwable cause) {
        return cause instanceof SQLException sql ? Objects.requireNonNullElse(sql.getSQLState(), "") : "";
    }

    private static Throwable root(Throwable fault) {
        List<Throwable> causes = causes(fault);
        return causes.get(causes.size() - 1);
    }

    private static List<Throwable> causes(Throwable fault) {
        return Stream.iterate(fault, Objects::nonNull, Throwable::getCause)
                .limit(DEEPEST_CAUSE)
                .toList();
    }
}
