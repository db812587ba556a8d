package io.headwater.producers.postgres;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.headwater.databases.postgres.CopyTarget;
import io.headwater.databases.postgres.TextForms;
import io.headwater.fuzz.Garbled;
import io.headwater.fuzz.Target;
import io.headwater.schematypes.TableSchema;
import io.headwater.schematypes.Values;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;

/** A tuple of pgoutput after a byte that picks its one column's type; with any other byte, a Relation message. */
public final class PgoutputTarget implements Target {
    private final List<Tuples> readers = CopyTarget.SAMPLES.stream()
            .map(sample -> new Tuples(TableSchema.of("t", 0, sample.column()), List.of()))
            .toList();

    @Override
    public List<byte[]> seeds() {
        List<byte[]> seeds = new ArrayList<>(Target.texts("R\0\0\0\1public\0t\0d\0\1\1id\0\0\0\0\27\0\0\0\0"));
        for (int i = 0; i < readers.size(); i++) {
            CopyTarget.Sample sample = CopyTarget.SAMPLES.get(i);
            seeds.add(tuple(i, 't', sample.text().getBytes(UTF_8)));
            if (!TextForms.needed(sample.column().typeText())) {
                seeds.add(tuple(i, 'b', sample.binary()));
            }
        }
        return seeds;
    }

    @Override
    public void take(byte[] input) throws Exception {
        if (input.length == 0) {
            return;
        }
        int type = Byte.toUnsignedInt(input[0]);
        // The driver, too, hands over a slice.
        ByteBuffer message = ByteBuffer.wrap(input).position(1).slice();
        try {
            if (type >= readers.size()) {
                Garbled.read(() -> Relation.parse(message));
                return;
            }
            Object[] row = Garbled.read(() -> readers.get(type).read(message));
            Target.require(
                    row == null || row[0] == null || Values.text(row[0]).length() < 200_000 * input.length,
                    "A value is no larger than PostgreSQL's");
        } catch (Tuples.TextNeeded e) {
            Target.require(
                    TextForms.needed(CopyTarget.SAMPLES.get(type).column().typeText()), "Only some types need text");
        }
    }

    private static byte[] tuple(int type, char kind, byte[] value) {
        return ByteBuffer.allocate(8 + value.length)
                .put((byte) type)
                .putShort((short) 1)
                .put((byte) kind)
                .putInt(value.length)
                .put(value)
                .array();
    }
}
