package io.headwater.producers.oracle;

import io.headwater.schematypes.TableName;
import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.StandardOpenOption;
import java.util.ArrayDeque;
import java.util.BitSet;
import java.util.Deque;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** What an open transaction has beyond its share of the heap, in a temporary file. After a restart it is mined again. */
final class Overflow implements AutoCloseable {
    private static final long HEAP_BYTES = 1 << 20;

    /** What Debezium needs for a change, besides its SQL. */
    private static final int BYTES_A_CHANGE = 300;

    private final BitSet leftOut = new BitSet();
    private long inHeap;
    private @Nullable FileChannel file;
    private @Nullable DataOutputStream out;
    private int count;
    private boolean undoes;

    /**
     * A change of a row.
     *
     * @param undo whether it takes back the last one of the same ROWID
     */
    record Entry(TableName table, String rowId, boolean undo, String sql) {}

    /** Is given the entries in their order. */
    interface Reader {
        void read(int index, Entry entry) throws InterruptedException;
    }

    /** Returns false if the heap still has room for it. From the first that it takes, it takes all. */
    boolean take(Entry entry) {
        if (inHeap < HEAP_BYTES) {
            inHeap += entry.undo ? 0 : BYTES_A_CHANGE + entry.sql.length();
            return false;
        }
        try {
            if (out == null) {
                file = FileChannel.open(
                        Files.createTempFile("headwater-transaction", null),
                        StandardOpenOption.READ,
                        StandardOpenOption.WRITE,
                        StandardOpenOption.DELETE_ON_CLOSE);
                out = new DataOutputStream(new BufferedOutputStream(Channels.newOutputStream(file)));
            }
            byte[] sql = (entry.undo ? "" : entry.sql).getBytes(StandardCharsets.UTF_8);
            out.writeUTF(entry.table.schema());
            out.writeUTF(entry.table.table());
            out.writeUTF(entry.rowId);
            out.writeBoolean(entry.undo);
            out.writeInt(sql.length);
            out.write(sql);
        } catch (IOException e) {
            throw failure(e);
        }
        count++;
        undoes |= entry.undo;
        return true;
    }

    boolean isEmpty() {
        return count == 0;
    }

    /** Leaves out what has been taken back. The ROWIDs of such changes as are in the heap go to the consumer. */
    void undo(Consumer<String> earlier) throws InterruptedException {
        if (!undoes) {
            return;
        }
        Map<String, Deque<Integer>> changes = new HashMap<>();
        read((index, entry) -> {
            if (entry.undo) {
                changes.computeIfAbsent(entry.rowId, unused -> new ArrayDeque<>(1));
            }
        });
        read((index, entry) -> {
            Deque<Integer> ofRow = changes.get(entry.rowId);
            if (ofRow != null && !entry.undo) {
                ofRow.push(index);
            } else if (ofRow != null) {
                leftOut.set(index);
                if (ofRow.isEmpty()) {
                    earlier.accept(entry.rowId);
                } else {
                    leftOut.set(ofRow.pop());
                }
            }
        });
    }

    /** Nothing may be taken afterwards. */
    void read(Reader reader) throws InterruptedException {
        if (out == null || file == null) {
            return;
        }
        try {
            out.flush();
            DataInputStream in =
                    new DataInputStream(new BufferedInputStream(Channels.newInputStream(file.position(0))));
            for (int index = 0; index < count; index++) {
                Entry entry = new Entry(
                        new TableName(in.readUTF(), in.readUTF()),
                        in.readUTF(),
                        in.readBoolean(),
                        new String(in.readNBytes(in.readInt()), StandardCharsets.UTF_8));
                if (!leftOut.get(index)) {
                    reader.read(index, entry);
                }
            }
        } catch (IOException e) {
            throw failure(e);
        }
    }

    @Override
    public void close() {
        try {
            if (file != null) {
                file.close();
            }
        } catch (IOException e) {
            throw failure(e);
        }
    }

    private static UncheckedIOException failure(IOException cause) {
        return new UncheckedIOException(
                "a large transaction cannot be kept in " + System.getProperty("java.io.tmpdir") + " ("
                        + cause.getMessage() + "). Make room there, or set -Djava.io.tmpdir in JAVA_OPTS.",
                cause);
    }
}
