package io.headwater.producers.postgres;

import io.headwater.databases.postgres.Codec;
import io.headwater.databases.postgres.Codecs;
import io.headwater.schematypes.Special;
import io.headwater.schematypes.TableSchema;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Reads pgoutput's tuples as rows of one schema. What the log leaves out is {@link Special#UNAVAILABLE}. */
final class Tuples {
    private final Codec[] codecs;
    private final int[] logged;
    private final @Nullable Object[] blank;

    Tuples(TableSchema schema, List<String> generated) {
        codecs = Codecs.of(schema.columns());
        logged = IntStream.range(0, codecs.length)
                .filter(i -> !generated.contains(schema.columns().get(i).id()))
                .toArray();
        blank = schema.columns().stream()
                .map(column -> generated.contains(column.id()) ? Special.UNAVAILABLE : null)
                .toArray();
    }

    @Nullable
    Object[] read(ByteBuffer message) {
        if (message.getShort() != logged.length) {
            throw new IllegalStateException("A row in the log does not have the columns that were announced for it");
        }
        @Nullable Object[] row = blank.clone();
        for (int index : logged) {
            byte kind = message.get();
            if (kind == 'b') {
                int length = message.getInt();
                row[index] = codecs[index].read(message, message.position(), length);
                message.position(message.position() + length);
            } else if (kind == 'u') {
                row[index] = Special.UNAVAILABLE;
            } else if (kind != 'n') {
                throw new IllegalStateException("A value in the log is not binary, but of kind " + (char) kind);
            }
        }
        return row;
    }
}
