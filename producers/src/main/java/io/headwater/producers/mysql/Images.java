package io.headwater.producers.mysql;

import io.headwater.producers.mysql.Cells.Cell;
import io.headwater.producers.mysql.TableMap.Slot;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The rows of one event. An update has the old and the new image of each. */
final class Images {
    private final ByteBuffer in;
    private final List<Slot> slots;
    private final boolean whole;

    Images(Event event, TableMap map) {
        ByteBuffer body = event.body().position(Event.TABLE_ID_BYTES + 2);
        if (event.hasExtraData()) {
            Bytes.skip(body, (int) Bytes.little(body, 2) - 2);
        }
        int columns = (int) Bytes.packed(body);
        boolean complete = !event.isPartial() && columns <= map.slots().size();
        for (int image = event.action() == Event.Action.UPDATE ? 2 : 1; image > 0; image--) {
            complete &= BitSet.valueOf(Bytes.take(body, (columns + 7) / 8)).nextClearBit(0) >= columns;
        }
        this.whole = complete;
        this.slots = map.slots().subList(0, complete ? columns : 0);
        this.in = event.compressed() ? Bytes.inflate(body) : body;
    }

    /** Whether the images have every column. If not, they cannot be read. */
    boolean areWhole() {
        return whole;
    }

    boolean hasNext() {
        return in.hasRemaining();
    }

    /** The columns after those for which there are cells are the server's own, for some kinds of index. */
    @Nullable
    Object[] next(Cell[] cells) {
        @Nullable Object[] row = new Object[cells.length];
        int nulls = skipNulls();
        for (int i = 0; i < slots.size(); i++) {
            if (isNull(nulls, i)) {
                continue;
            }
            if (i < cells.length) {
                row[i] = cells[i].read(in);
            } else {
                Bytes.skip(in, slots.get(i).length(in));
            }
        }
        return row;
    }

    /** Whether an update gives any row another value in one of these columns. */
    boolean change(List<Integer> columns) {
        while (hasNext()) {
            if (!stored(columns).equals(stored(columns))) {
                return true;
            }
        }
        return false;
    }

    private List<ByteBuffer> stored(List<Integer> columns) {
        List<ByteBuffer> values = new ArrayList<>();
        int nulls = skipNulls();
        for (int i = 0; i < slots.size(); i++) {
            int from = in.position();
            Bytes.skip(in, isNull(nulls, i) ? 0 : slots.get(i).length(in));
            if (columns.contains(i)) {
                values.add(in.slice(from, in.position() - from));
            }
        }
        return values;
    }

    private int skipNulls() {
        int at = in.position();
        Bytes.skip(in, (slots.size() + 7) / 8);
        return at;
    }

    private boolean isNull(int nulls, int column) {
        return (in.get(nulls + (column >> 3)) >> (column & 7) & 1) != 0;
    }
}
