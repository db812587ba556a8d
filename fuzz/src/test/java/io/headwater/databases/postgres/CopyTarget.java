package io.headwater.databases.postgres;

import io.headwater.fuzz.Garbled;
import io.headwater.fuzz.Target;
import io.headwater.schematypes.Column;
import java.lang.reflect.Proxy;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import org.postgresql.copy.CopyManager;
import org.postgresql.copy.CopyOut;
import org.postgresql.core.BaseConnection;

/** A row of binary COPY, after a byte that picks its one column's type. What is read must survive being written. */
public final class CopyTarget implements Target {
    /** A type, and a value as PostgreSQL prints it. */
    public record Sample(Column column, String text) {
        public byte[] binary() {
            return written(codec(column), TextForms.parser(column).apply(text));
        }
    }

    public static final List<Sample> SAMPLES = """
            boolean|t
            smallint|-7
            bigint|9223372036854775807
            numeric|-12345678901234567890.125
            numeric(12,2)|1.50
            real|1.5
            double precision|-1.0E300
            money|-$12.34
            character varying(5)|aé😀
            jsonb|{"a": 1}
            bytea|\\x00ff
            date|0044-03-15 BC
            time(3) without time zone|23:59:59.125
            timestamp without time zone|2024-02-29 01:02:03.000004
            timestamp with time zone|2024-02-29 01:02:03+00
            time with time zone|01:02:03+05:45
            interval|P1Y2M3DT4H
            uuid|00000000-0000-4000-8000-000000000001
            text[]|{{"a,\\"b",NULL},{c,"NULL"}}
            numeric[]|{1.5,NaN}
            """.lines().map(line -> line.split("\\|", 2)).map(parts ->
            new Sample(new Column("c", "c", PostgresTypes.logical(parts[0]), true, parts[0], null, null), parts[1])).toList();

    @Override
    public List<byte[]> seeds() {
        List<byte[]> seeds = new ArrayList<>();
        for (Sample sample : SAMPLES) {
            byte[] value = sample.binary();
            seeds.add(ByteBuffer.allocate(7 + value.length)
                    .put((byte) seeds.size())
                    .putShort((short) 1)
                    .putInt(value.length)
                    .put(value)
                    .array());
        }
        return seeds;
    }

    @Override
    public void take(byte[] input) throws Exception {
        if (input.length == 0) {
            return;
        }
        Column column =
                SAMPLES.get(Byte.toUnsignedInt(input[0]) % SAMPLES.size()).column();
        byte[] message = ByteBuffer.allocate(CopyBuffer.HEADER_LENGTH + input.length - 1)
                .put(CopyBuffer.HEADER_LENGTH, input, 1, input.length - 1)
                .array();
        Object[] row = Garbled.read(() -> new CopyRows(sending(message), List.of(column), "").next());
        Codec codec = codec(column);
        if (row != null && row[0] != null && !(codec instanceof Codecs.TextFormCodec)) {
            byte[] again = Garbled.read(() -> written(codec, row[0]));
            Target.require(
                    again == null || same(row[0], codec.read(ByteBuffer.wrap(again), 0, again.length)),
                    "A value of " + column + " is written as it was read");
        }
    }

    private static boolean same(Object one, Object other) {
        if (one instanceof BigDecimal number && other instanceof BigDecimal second) {
            return number.compareTo(second) == 0;
        }
        return Objects.deepEquals(one, other);
    }

    private static Codec codec(Column column) {
        return Codecs.of(List.of(column))[0];
    }

    private static byte[] written(Codec codec, Object value) {
        CopyBuffer out = new CopyBuffer(null);
        codec.write(value, out);
        ByteBuffer bytes = out.field(0);
        byte[] field = new byte[bytes.position() - CopyBuffer.HEADER_LENGTH - 2 * Integer.BYTES];
        bytes.get(CopyBuffer.HEADER_LENGTH + Integer.BYTES, field);
        return field;
    }

    /** A connection whose COPY has this one message. */
    private static Connection sending(byte[] message) throws SQLException {
        Iterator<byte[]> messages = Arrays.asList(message, null).iterator();
        CopyManager copy = new CopyManager(answering(BaseConnection.class, method -> null)) {
            @Override
            public CopyOut copyOut(String sql) {
                return answering(CopyOut.class, method -> method.equals("isActive") ? true : messages.next());
            }
        };
        return answering(Connection.class, unwrap -> answering(BaseConnection.class, getCopyApi -> copy));
    }

    private static <T> T answering(Class<T> type, Function<String, Object> byMethod) {
        return type.cast(Proxy.newProxyInstance(
                CopyTarget.class.getClassLoader(),
                new Class<?>[] {type},
                (proxy, method, arguments) -> byMethod.apply(method.getName())));
    }
}
