package io.headwater.producers.postgres;

import io.headwater.producers.Moment;
import io.headwater.producers.TableOutput;
import io.headwater.schematypes.ChangeType;
import io.headwater.schematypes.Special;
import org.jspecify.annotations.Nullable;

/**
 * An insert, update or delete from the log.
 *
 * @param old the old key, or if {@code whole} the old row; null for an insert, and for an update that kept its key
 * @param row null for a delete
 */
record RowChange(
        CapturedTable table,
        boolean update,
        @Nullable Object @Nullable [] old,
        boolean whole,
        @Nullable Object @Nullable [] row,
        int xid,
        Moment moment) {

    /** Takes what it can from the old row, and says whether any value is still unavailable. */
    boolean lacksValues() {
        boolean lacks = false;
        for (int i = 0; row != null && i < row.length; i++) {
            if (Special.isUnavailable(row[i])) {
                // A large value that was left out is not NULL, so a NULL in the old row only means that it is not
                // there.
                boolean generated = old != null && Special.isUnavailable(old[i]);
                if (old != null && old[i] != null && !generated) {
                    row[i] = old[i];
                } else {
                    lacks = true;
                }
            }
        }
        return lacks;
    }

    void send() {
        TableOutput output = table.output();
        if (row != null && update) {
            output.update(old, whole, row, moment);
        } else if (row != null) {
            output.row(ChangeType.INSERT, row, moment);
        } else if (old != null) {
            output.delete(old, whole, moment);
        }
    }
}
