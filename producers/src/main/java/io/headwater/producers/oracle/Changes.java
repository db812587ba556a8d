package io.headwater.producers.oracle;

import io.headwater.producers.Moment;
import io.headwater.producers.oracle.Redo.Kind;
import io.headwater.schematypes.ChangeType;
import io.headwater.schematypes.Special;
import java.sql.SQLException;
import org.jspecify.annotations.Nullable;

/** Sends the log's changes: as they are where it holds all of a row, and otherwise by reading the row. */
record Changes(Rereads rereads) {
    void send(CapturedTable table, LogEvent.Row change) throws SQLException {
        Redo redo = Redo.parse(change.sql()).orElse(null);
        if (redo == null) {
            table.lose("LogMiner cannot say how a row has changed");
            return;
        }
        Images images = table.images();
        boolean keyed = !table.output.shape().output().key().isEmpty();
        // Oracle stores no NULL after a row's last value.
        @Nullable Object[] old = images.filled(keyed && redo.kind() != Kind.INSERT ? Special.UNAVAILABLE : null);
        boolean known = images.put(redo.where(), change.numbered(), old);
        @Nullable Object[] row = old.clone();
        if (!known || !images.put(redo.set(), change.numbered(), row)) {
            table.lose("the log has a column that it was not known to have");
            return;
        }
        Moment moment = change.moment();
        // Oracle checks keys at a statement's end, so a row may take a key before another has left it.
        boolean moves = keyed && redo.kind() == Kind.UPDATE && table.keyDiffers(old, row);
        if (moves || table.isReread() || redo.kind() == Kind.TOUCH || lacksValue(old) || lacksValue(row)) {
            if (!keyed || !rereads.add(table, redo.kind(), old, row, moment)) {
                table.lose("the log does not say which row has changed");
            }
            return;
        }
        rereads.flush();
        switch (redo.kind()) {
            case INSERT -> table.output.row(ChangeType.INSERT, row, moment);
            case DELETE -> table.output.delete(old, true, moment);
            default -> table.output.update(old, true, row, moment);
        }
    }

    private static boolean lacksValue(@Nullable Object[] row) {
        for (Object value : row) {
            if (value instanceof Special) {
                return true;
            }
        }
        return false;
    }
}
