package io.headwater.rules;

import org.jspecify.annotations.Nullable;

/**
 * A step of a rule service that is written in Java. The class needs a public constructor without arguments. One instance
 * serves all threads. It is also given the old rows of updates and deletes, and may be given a row again after a crash,
 * so it should do nothing but compute.
 */
@FunctionalInterface
public interface RowStep {
    /** Works on one row. An exception sends the row to the quarantine. */
    void apply(Row row) throws Exception;

    /** A row as the steps before have left it. Values have the class that their column's type names. */
    interface Row {
        /** A column that the step lists under {@code reads}; null for NULL, or a {@code Special} such as NaN. */
        @Nullable
        Object get(String column);

        /** Sets a column that the step lists under {@code sets}. One that is not set stays as it was, or NULL. */
        void set(String column, @Nullable Object value);

        /** Lets the row go on, with a warning. The reason is stored as it is, so keep personal data out of it. */
        void warn(String reason);

        /** Sends the row to the quarantine. */
        void fail(String reason);
    }
}
