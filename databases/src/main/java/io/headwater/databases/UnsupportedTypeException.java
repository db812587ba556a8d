package io.headwater.databases;

import io.headwater.schematypes.HeadwaterException;
import io.headwater.schematypes.TableName;
import java.util.List;

/** A source table has columns that Headwater cannot carry exactly. */
public final class UnsupportedTypeException extends HeadwaterException {
    private static final long serialVersionUID = 1L;

    /** Each column is given as its name, then its type in brackets. */
    public UnsupportedTypeException(TableName table, List<String> columns) {
        super("Cannot capture " + table + ": Headwater does not support the type of " + String.join(", ", columns)
                + ". Leave the table out, or change the type.");
    }
}
