package io.headwater.fuzz;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.headwater.schematypes.Column;
import io.headwater.schematypes.ColumnType;
import io.headwater.schematypes.TableSchema;
import io.headwater.wire.Keys;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;

/** A key of a double, a decimal and a text. It must be JSON that gives them back, whatever the decimal's scale. */
final class KeysTarget implements Target {
    private static final int NUMBERS = Double.BYTES + Integer.BYTES + 1;
    private static final ObjectMapper JSON = new ObjectMapper(JsonFactory.builder()
            .streamReadConstraints(
                    StreamReadConstraints.builder().maxNumberLength(2_000).build())
            .build());

    private final Keys keys = new Keys(TableSchema.of(
            "t",
            3,
            Column.of("a", ColumnType.DOUBLE),
            Column.of("b", ColumnType.NUMERIC),
            Column.of("c", ColumnType.TEXT)));

    @Override
    public List<byte[]> seeds() {
        return Target.texts("?0000000\0\0\0d\2a\",\"b\\ \n😀 ");
    }

    @Override
    public void take(byte[] input) throws Exception {
        ByteBuffer in = ByteBuffer.wrap(Arrays.copyOf(input, Math.max(input.length, NUMBERS)));
        double binary = in.getDouble();
        BigDecimal decimal = BigDecimal.valueOf(in.getInt(), in.get());
        String text = UTF_8.decode(in).toString();

        byte[] key = keys.bytes(new Object[] {binary, decimal, text});
        JsonNode read = JSON.readTree(key);

        Target.require(
                read.size() == 3
                        && (read.get(0).asDouble() == binary || Double.isNaN(binary))
                        && read.get(1).asDouble() == Double.parseDouble(decimal.toString())
                        && read.get(2).asText().equals(text),
                "A key gives back its values");
        Target.require(
                Arrays.equals(key, keys.bytes(new Object[] {binary, decimal.setScale(decimal.scale() + 2), text})),
                "A wider scale keeps the key");
    }
}
